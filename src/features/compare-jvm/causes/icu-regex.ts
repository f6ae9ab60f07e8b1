import type { Rule } from './rule.js';

export const icuRegex: Rule = ({ root }) => {
  const isFromIcu =
    root.frames[0]?.startsWith('java.util.regex.Pattern.compileImpl(') || root.frames[0]?.includes('.PatternNative.');
  if (
    root.frames[0]?.startsWith('java.util.regex.Pattern.<init>(') &&
    /^Unsupported flags|^CANON_EQ/.test(root.message)
  ) {
    return { kind: 'icu-regex', title: "Android's Pattern refuses the flags UNICODE_CHARACTER_CLASS and CANON_EQ" };
  }
  if (root.type !== 'java.util.regex.PatternSyntaxException' || !isFromIcu) return undefined;
  return {
    kind: 'icu-regex',
    title: "Android's regular expressions are ICU's, which refuses a pattern",
    advice: 'Its syntax is stricter. For one, a literal } needs a backslash.',
  };
};
