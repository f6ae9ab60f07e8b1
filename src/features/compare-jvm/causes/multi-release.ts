// Android gets the oldest variant of each class of a multi-release jar. No failure shows that, so the JVM runs the
// tests in question again with those variants.
import type { Rule } from './rule.js';

export const OLDEST_VARIANTS = '-Djdk.util.jar.enableMultiRelease=false';

export const multiRelease: Rule = ({ failure, withOldestVariants }) => {
  if (withOldestVariants?.type !== failure.type || withOldestVariants.message !== failure.message) return undefined;
  return {
    kind: 'multi-release',
    title: "the JVM takes a multi-release jar's classes for newer Javas, and Android those for Java 8",
    advice: `These fail alike on the JVM with ${OLDEST_VARIANTS}.`,
  };
};
