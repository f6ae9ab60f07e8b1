import { expect, test } from 'vitest';
import { javaPattern, javaRegExp } from '../../../src/core/java-pattern.js';

test.each([
  [String.raw`[\p{Upper}_]\w*Test`, 'ATest', 'aTest'],
  [String.raw`[^\p{Digit}]+`, 'Test', 'Test1'],
  [String.raw`\p{Upper}\p{Lower}+`, 'Test', 'TEST'],
  [String.raw`\p{Lu}.*`, 'Ärger', 'ärger'],
  [String.raw`\Qa\A[\E.`, String.raw`a\A[b`, 'a[b'],
  [String.raw`(?i)\Aone|two\z`, 'TWO', 'onetwo'],
])('%s matches %s, and not %s', (pattern, matching, other) => {
  expect([matching, other].map((name) => javaPattern(pattern, 'a suite').test(name))).toEqual([true, false]);
});

test.each(['[a-z&&[^x]]', '[a-z&&def]', '[a[b]]', String.raw`\pL`, 'a*+', '(?>a)', 'a)(b'])(
  '%s is refused rather than misread',
  (pattern) => {
    expect(javaRegExp(pattern)).toBeUndefined();
    expect(() => javaPattern(pattern, 'a suite')).toThrow('syntax that only Java has');
  },
);
