// A class definition. Only its name is read until more is asked for.
import { annotatesParameters, readDirectory, type Directory } from './annotation-directory.js';
import { annotationOf, type Annotation, type AnnotationSet } from './annotation.js';
import type { ClassOrigin } from './class-origin.js';
import { readMembers, type DexField, type Members, type Method } from './members.js';

export const NO_INDEX = 0xffffffff;
/** The offsets in a class_def_item. */
const Slot = { flags: 4, superclass: 8, interfaces: 12, sourceFile: 16, annotations: 20, data: 24 } as const;

export type DexMethod = Method<DexClass>;

export class DexClass {
  readonly name: string;
  readonly origin: ClassOrigin;
  readonly #index: number;
  #directory: Directory | undefined;
  #members: Members<DexClass> | undefined;

  constructor(origin: ClassOrigin, index: number) {
    this.origin = origin;
    this.#index = index;
    this.name = origin.dex.type(this.#slot(0));
  }

  /** As reflection gives them: only an annotation tells that a nested class is private or static. */
  get flags(): number {
    return this.#system('InnerClass')?.number('accessFlags') ?? this.#slot(Slot.flags);
  }

  get superclass(): string | undefined {
    const index = this.#slot(Slot.superclass);
    return index === NO_INDEX ? undefined : this.origin.dex.type(index);
  }

  get interfaces(): string[] {
    return this.origin.dex.typeList(this.#slot(Slot.interfaces));
  }

  get sourceFile(): string | undefined {
    const index = this.#slot(Slot.sourceFile);
    return index === NO_INDEX ? undefined : this.origin.dex.string(index);
  }

  get isLocalOrAnonymous(): boolean {
    const inner = this.#system('InnerClass');
    return inner !== undefined && (inner.string('name') === undefined || this.#system('EnclosingMethod') !== undefined);
  }

  get enclosingClass(): string | undefined {
    return this.#system('EnclosingClass')?.string();
  }

  get memberClasses(): string[] {
    return this.#system('MemberClasses')?.strings() ?? [];
  }

  get annotations(): AnnotationSet {
    return this.#readDirectory().own;
  }

  /** One set for each combination of annotation types on its methods. It costs far less to read than they do. */
  get methodAnnotations(): AnnotationSet[] {
    return this.#readDirectory().methods.representatives;
  }

  get annotatesParameters(): boolean {
    return annotatesParameters(this.origin, this.#slot(Slot.annotations));
  }

  get fields(): DexField[] {
    return this.#readMembers().fields;
  }

  /** Constructors and the static initialiser too. */
  get methods(): DexMethod[] {
    return this.#readMembers().methods;
  }

  /** Its constructors, its static initialiser, and its static and private methods. */
  get directMethods(): DexMethod[] {
    return this.#readMembers().directMethods;
  }

  /** Where its class_def_item lies. */
  get offset(): number {
    const { dex } = this.origin;
    return dex.entry(dex.header.classes, this.#index);
  }

  #slot(offset: number): number {
    return this.origin.dex.u32(this.offset + offset);
  }

  #system(name: string): Annotation | undefined {
    return annotationOf(this.annotations.system, `dalvik.annotation.${name}`);
  }

  #readDirectory(): Directory {
    return (this.#directory ??= readDirectory(this.origin, this.#slot(Slot.annotations)));
  }

  #readMembers(): Members<DexClass> {
    return (this.#members ??= readMembers(this, this.#slot(Slot.data), this.#readDirectory()));
  }
}
