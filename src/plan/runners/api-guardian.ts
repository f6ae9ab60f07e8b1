// Whether JUnit's @API annotation can be hidden, to save the Platform time on ART. See the runner's API.java.
import type { AnnotationSet } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';
import { referencesOf } from '../../dex/references.js';

const API = 'org.apiguardian.api.API';
const NEVER_READ_IT = ['org.junit.', 'org.opentest4j.', 'org.apiguardian.'];

/** False if any class but JUnit's uses it. Where its class is missing, ART shows it on nothing anyway. */
export function canHideApiGuardian(classPath: ClassPath): boolean {
  const isVisible = classPath.has(API);
  return !classPath.classes
    .filter((type) => type.origin.dex.mentions(API) && !NEVER_READ_IT.some((prefix) => type.name.startsWith(prefix)))
    .some((type) => (isVisible && carriesIt(type)) || refersToIt(type));
}

function carriesIt(type: DexClass): boolean {
  const holdsIt = ({ runtime }: AnnotationSet): boolean => runtime.some((annotation) => annotation.type === API);
  return [type.annotations, ...type.methodAnnotations, ...type.fields.map((field) => field.annotations)].some(holdsIt);
}

function refersToIt(type: DexClass): boolean {
  return type.methods.some((method) => referencesOf(method).some(({ className }) => className.startsWith(API)));
}
