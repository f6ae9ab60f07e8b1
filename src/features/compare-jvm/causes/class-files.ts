import type { Rule } from './rule.js';

export const classFiles: Rule = ({ root, code }) => {
  const isRefused = root.message === "can't load this type of class file";
  // The inputs have the class, so the loader that missed it is not one of ART's, and looked for a class file.
  const isMissed =
    root.type === 'java.lang.ClassNotFoundException' &&
    code.find(root.message) !== undefined &&
    /^(?!dalvik\.|java\.lang\.).*\.(?:find|load)Class\(/.test(root.frames.find((frame) => /Class\(/.test(frame)) ?? '');
  if (!isRefused && !isMissed) return undefined;
  return {
    kind: 'class-files',
    title: 'a class loader reads or defines class files, and Android runs only DEX',
    advice: 'It fails in an app too.',
  };
};
