import type { Rule } from './rule.js';

/** A method without an implementation is left out, since any earlier failure may have kept its library from loading. */
export const nativeLibrary: Rule = ({ chain }) => {
  const error = chain.findLast(({ type }) => type === 'java.lang.UnsatisfiedLinkError');
  if (!error || /^No implementation found|already (?:opened|loaded)/.test(error.message)) return undefined;
  return {
    kind: 'native-library',
    title: 'a native library that the JVM loads is missing on the device, or does not load there',
    advice: "Add its build for Android, which is often in the library's AAR, or put it under lib/ABI in an input.",
  };
};
