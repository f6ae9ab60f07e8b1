/** Takes what VMs record besides verdicts. */
export interface Collector {
  /** The extension of its files, and the name under which the runner's `Measures` knows it. */
  kind: 'exec' | 'trace' | 'hprof';
  /** What else the VM needs, as `key=value`. */
  properties?: string[];
  /** A VM that is to be ended needs time to save what it has recorded. */
  savesAtEnd?: boolean;
  /** Must read all of the content. */
  receive(content: AsyncIterable<Buffer> | Iterable<Buffer>, fileName: string): Promise<void>;
}

/** `folder` is on the device. */
export function propertiesFor(collectors: Collector[], folder: string): string[] {
  if (collectors.length === 0) return [];
  const own = collectors.flatMap(({ kind, properties = [] }) => [`artrun.measure.${kind}`, ...properties]);
  return [`artrun.measure.folder=${folder}`, ...own];
}
