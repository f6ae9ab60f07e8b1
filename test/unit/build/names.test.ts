import { expect, test } from 'vitest';
import { compile, readFiles } from '../../../scripts/support/toolchain.js';
import { namesIn } from '../../../src/build/shims/class-names.js';
import { allEscapes, decodeNames, encodeName, isUnfit } from '../../../src/core/dex-names.js';
import { EscapedNames } from '../../../src/execute/runner/wire/escaped-names.js';

/** `SimpleNameChar` of the DEX format before version 040, in UTF-16 units. */
const DEX_NAME = /^[\w$\-\u00a1-\u1fff\u2010-\u2027\u2030-\uffef]+$/;

test('any name becomes one that DEX holds, and comes back', () => {
  const pieces = [...allEscapes().map(([character]) => character), ...'a0-$é日😀'.match(/./gu), '-ǂ20', '-ǂu2003'];
  let seed = 1;
  const pick = () => pieces.at(((seed = (seed * 48271) % 0x7fffffff) % 2 ? seed % 8 : seed % pieces.length) * -1);
  for (let round = 0; round < 2000; round++) {
    const name = Array.from({ length: 1 + (round % 9) }, pick).join('');
    expect(encodeName(name)).toMatch(DEX_NAME);
    expect(decodeNames(`at a.B.${encodeName(name)}(B.kt:1)`)).toBe(`at a.B.${name}(B.kt:1)`);
  }
});

test('ordinary names stay, and escaped ones keep their order', () => {
  expect(['a/b/C$1', 'get-impl', 'größe', '[La/B;'].filter(isUnfit)).toEqual([]);
  const sorted = ['1 first', '1, again', '10 tenth', 'a b', 'ab'];
  expect(sorted.map(encodeName).sort().map(decodeNames)).toEqual(sorted);
});

test("a class file's names are those of classes and members, and not its strings", async () => {
  const source = 'class A { long n = 1L << 40; Thread[] all; String f(Runnable r) { return "a b".trim(); } }';
  const bytes = readFiles(await compile({ 'A.java': source }, []))['A.class'];
  const names = namesIn(bytes);
  expect(names).toEqual(expect.arrayContaining(['A', 'n', 'all', 'f', 'trim', 'Ljava/lang/Runnable']));
  expect(names.filter(isUnfit)).toEqual([]);
  expect(namesIn(bytes.subarray(0, 40))).toEqual([]);
});

test('a job respells only what the DEX has escaped, and never a key', () => {
  const [type, method] = ['a.B c', 'is #1 (twice)'];
  const [dexType, dexMethod] = [type, method].map(encodeName);
  const job = {
    name: type,
    tests: [method, 'an APK has this'],
    only: [`${type}#${method}`, `a.C#${method}(int)[2]`, `${type}#`, 'a.Spec#no method'],
    skip: [method],
    filters: ['*is #1*'],
  };
  expect(new EscapedNames([dexType, dexMethod]).respell(job)).toEqual({
    name: dexType,
    tests: [dexMethod, 'an APK has this'],
    only: [`${dexType}#${dexMethod}`, `a.C#${dexMethod}(int)[2]`, `${dexType}#`, 'a.Spec#no method'],
    skip: [method],
    filters: ['*is #1*', `*${encodeName('is #1')}*`],
  });
});
