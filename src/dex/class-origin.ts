import type { AnnotationSet } from './annotation.js';
import type { DexFile } from './dex-file.js';

/** What the classes of one DEX file share. */
export interface ClassOrigin {
  dex: DexFile;
  readAnnotations: (offset: number) => AnnotationSet;
  holdsTests: boolean;
  isOwn?: boolean;
  /** That of its archive. */
  label: string;
}
