import type { Rule } from './rule.js';

/** The two values differ by nothing but a default that Android chooses differently. */
export const platformDefaults: Rule = ({ values }) => {
  if (!values || values.expected === values.actual) return undefined;
  const { expected, actual } = values;
  if (expected.replace(/[\x80-\xff]/g, '\ufffd') === actual) {
    return {
      kind: 'platform-default',
      title: 'text in ISO-8859-1 is read as UTF-8',
      advice: "Android reads a ResourceBundle's file only as UTF-8. Save it so, or use escapes.",
    };
  }
  const both = [expected, actual];
  if (!both.includes('ip6-localhost/::1') || !both.some((text) => text.endsWith('/127.0.0.1'))) return undefined;
  return { kind: 'platform-default', title: "Android's loopback address is ::1, and the JDK's 127.0.0.1" };
};
