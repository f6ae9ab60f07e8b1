// The fields and methods of a class.
import { annotationsAt, type Directory, type MemberAnnotations } from './annotation-directory.js';
import type { AnnotationSet } from './annotation.js';
import type { ClassOrigin } from './class-origin.js';
import type { Cursor } from './cursor.js';

interface Owner {
  name: string;
  origin: ClassOrigin;
}

export interface DexField {
  name: string;
  type: string;
  annotations: AnnotationSet;
}

export interface Method<Class> {
  owner: Class;
  name: string;
  parameters: string[];
  returns: string;
  flags: number;
  annotations: AnnotationSet;
  /** Zero if it is abstract or native. */
  codeOffset: number;
}

export interface Members<Class> {
  fields: DexField[];
  directMethods: Method<Class>[];
  methods: Method<Class>[];
}

export function readMembers<Class extends Owner>(owner: Class, offset: number, directory: Directory): Members<Class> {
  if (offset === 0) return { fields: [], directMethods: [], methods: [] };
  const cursor = owner.origin.dex.at(offset);
  const fieldCounts = [cursor.uleb128(), cursor.uleb128()];
  const [directCount, virtualCount] = [cursor.uleb128(), cursor.uleb128()];
  const fields = fieldCounts.flatMap((count) => readFields(owner, cursor, count, directory.fields));
  const directMethods = readMethods(owner, cursor, directCount, directory.methods);
  const virtualMethods = readMethods(owner, cursor, virtualCount, directory.methods);
  return { fields, directMethods, methods: directMethods.concat(virtualMethods) };
}

function readFields(owner: Owner, cursor: Cursor, count: number, annotations: MemberAnnotations): DexField[] {
  const { dex } = owner.origin;
  const fields: DexField[] = [];
  for (let index = 0; fields.length < count;) {
    const field = dex.field((index += cursor.uleb128()));
    if (field.owner !== owner.name) throw dex.damaged(`${owner.name} holds a field of another class`);
    cursor.uleb128(); // Its flags.
    fields.push({ name: field.name, type: field.type, annotations: annotationsAt(annotations, index) });
  }
  return fields;
}

function readMethods<Class extends Owner>(
  owner: Class,
  cursor: Cursor,
  count: number,
  annotations: MemberAnnotations,
): Method<Class>[] {
  const { dex } = owner.origin;
  const methods: Method<Class>[] = [];
  for (let index = 0; methods.length < count;) {
    const method = dex.method((index += cursor.uleb128()));
    if (method.owner !== owner.name) throw dex.damaged(`${owner.name} holds a method of another class`);
    methods.push({
      owner,
      name: method.name,
      parameters: method.prototype.parameters,
      returns: method.prototype.returns,
      flags: cursor.uleb128(),
      codeOffset: cursor.uleb128(),
      annotations: annotationsAt(annotations, index),
    });
  }
  return methods;
}
