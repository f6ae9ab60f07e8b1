// Tells the user's classes from those of test libraries, whose test-like classes run only when they are named.
import type { Annotation } from '../../dex/annotation.js';
import type { DexClass } from '../../dex/dex-class.js';

/** Precise, because a user's own package may well be `androidx.foo` or `org.junitpioneer`. */
const LIBRARY_PACKAGES = [
  'junit.(extensions|framework|runner|textui)',
  'org.junit.(experimental|function|internal|jupiter|matchers|platform|rules|runner|runners|validator|vintage)',
  'org.(apiguardian|assertj|hamcrest|mockito|objenesis|opentest4j|robolectric|spockframework)',
  'android.(support.test|test)',
  'androidx.(benchmark|compose.ui.test|test)',
  'com.android.dx',
  'com.google.common.(collect.testing|escape.testing|testing|truth|util.concurrent.testing)',
  'de.mannodermaus.junit5',
  'io.(kotest|mockk)',
  'j\\$',
  'junitparams',
  'kotlin',
  'kotlinx.coroutines',
  'net.bytebuddy',
  'spock.(lang|mock|util)',
];
const LIBRARY_CLASS = new RegExp(`^((${LIBRARY_PACKAGES.join('|').replaceAll('.', '\\.')})\\.|org\\.junit\\.[^.]+$)`);

export function isLibraryName(className: string): boolean {
  return LIBRARY_CLASS.test(className);
}

export function isUserClass(type: DexClass): boolean {
  return type.origin.holdsTests && !isLibraryClass(type);
}

/** An APK mixes the two. But no library ships a class that is named like a test and has test methods. */
export function isLibraryClass(type: DexClass): boolean {
  if (type.origin.isOwn || !isLibraryName(type.name)) return false;
  const isMark = ({ type: name }: Annotation): boolean => /^org\.junit\.(jupiter\..*)?Test$/.test(name);
  return !(/Tests?$/.test(type.name) && type.methodAnnotations.some(({ runtime }) => runtime.some(isMark)));
}
