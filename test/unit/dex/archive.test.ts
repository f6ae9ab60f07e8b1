import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { buildApk, JUNIT_4, junit5, zipFiles } from '../../../scripts/support/toolchain.js';
import { UserError } from '../../../src/core/errors.js';
import { inspectArchive, inspectArchives } from '../../../src/dex/archive.js';
import { ClassPath } from '../../../src/dex/class-path.js';
import { referencesOf } from '../../../src/dex/references.js';
import { loadPlan } from '../../../src/plan/cached-plan.js';
import { archive, entriesOf, java, JUNIT4, JUPITER, mendChecksum } from '../../fixtures/plan/planning.js';
import { plan, refusal, request, seeded, testsIn } from '../../fixtures/plan/planning.js';

const folder = mkdtempSync(join(tmpdir(), 'artrun-dex-'));
let files = 0;
let first, second, varied;

function saved(content, more) {
  const path = join(folder, `${files++}.apk`);
  writeFileSync(path, content);
  return archive(path, more);
}
const zipped = async (entries, more) => saved(await zipFiles(entries), more);

async function dexOf(sources) {
  const apk = await buildApk({ sources, compileOnly: [...junit5(undefined, 'suite-api'), JUNIT_4] });
  return (await entriesOf(apk))['classes.dex'];
}

function withVersion(dex, version) {
  const copy = Buffer.from(dex);
  copy.write(version, 4, 'latin1');
  return copy;
}

beforeAll(async () => {
  first = await dexOf(java('a', JUPITER, ['class A { @Test void first() {} }']));
  second = await dexOf(java('a', JUPITER, ['class A { @Test void second() {} }', 'class B { @Test void é数𝒳() {} }']));
  varied = await dexOf({
    ...java(
      'a',
      [...JUPITER, 'org.junit.platform.suite.api.*'],
      [
        'interface Face { @Test default void d() {} @BeforeAll static void s() {} }',
        '@Tag("t") @Tag("u") abstract class Base implements Face { int f; @BeforeEach void b() {} @Test void t() {} }',
        `@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
         class Sub extends Base { @Test @Order(-7) @Disabled("why") void u() { Runnable r = () -> f++; r.run(); } }`,
        '@Suite @SelectClasses(Sub.class) @SelectPackages("b") @ExcludeTags("x & y") class All {}',
      ],
    ),
    ...java('b', JUNIT4, [
      'public class FourTest { @Before public void b() {} @Test(expected = Error.class) public void t() {} }',
    ]),
  });
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

describe('facts', () => {
  test.each([
    ['035', 1],
    ['037', 24],
    ['038', 26],
    ['039', 28],
    ['040', 30],
  ])('a raw DEX of version %s needs API %i', async (version, minApiLevel) => {
    const facts = await inspectArchive(saved(withVersion(first, version)));
    expect(facts).toMatchObject({ isRawDex: true, hasCode: true, minApiLevel, nativeLibraries: [] });
  });

  test('an APK has the level of its newest DEX, and its native libraries', async () => {
    const apk = await zipped({
      'classes.dex': withVersion(first, '035'),
      'classes2.dex': withVersion(second, '039'),
      'lib/x86_64/libx.so': '',
      'assets/lib/x86/liby.so': '',
    });
    expect(await inspectArchive(apk)).toMatchObject({
      isRawDex: false,
      hasCode: true,
      minApiLevel: 28,
      nativeLibraries: [{ abi: 'x86_64', entry: 'lib/x86_64/libx.so' }],
    });
  });

  test('a dependency may hold resources only', async () => {
    expect(await inspectArchive(await zipped({ 'a.txt': 'a' }, { holdsTests: false }))).toMatchObject({
      hasCode: false,
      minApiLevel: 1,
    });
  });
});

describe('the class path', () => {
  test('the first definition wins, within an APK and across them', async () => {
    const expected = ['A#first', 'B#é数𝒳'];
    expect(testsIn(await plan(await zipped({ 'classes2.dex': second, 'classes.dex': first })))).toEqual(expected);
    expect(testsIn(await plan([saved(first), saved(second)]))).toEqual(expected);
    expect(testsIn(await plan([saved(second), saved(first)]))).toEqual(['A#second', 'B#é数𝒳']);
  });

  test('names are read whole on both sides of 128 characters, where their length takes a second byte', async () => {
    const names = [127, 128, 300].flatMap((length) => ['a'.repeat(length), 'é'.repeat(length)]);
    const methods = names.map((name) => `@Test void ${name}() {}`).join(' ');
    const apk = saved(await dexOf(java('a', JUPITER, [`class A { ${methods} }`])));
    expect(testsIn(await plan(apk)).sort()).toEqual(names.map((name) => `A#${name}`).sort());
  });

  test('multidex ends at the first gap', async () => {
    expect(testsIn(await plan(await zipped({ 'classes.dex': first, 'classes3.dex': second })))).toEqual(['A#first']);
  });

  test('every part of a version 041 container is read', async () => {
    // Two headers that share all tables, and define one class each. The string ids move to make room for the first.
    const stringIds = second.subarray(0x70, 0x70 + second.readUInt32LE(0x38) * 4);
    const start = second.length + stringIds.length;
    const container = withVersion(Buffer.concat([second, stringIds, Buffer.alloc(0x78)]), '041');
    const put = (values, base) => Object.entries(values).forEach(([at, it]) => container.writeUInt32LE(it, base + +at));
    put({ 0x20: start, 0x24: 0x78, 0x3c: second.length, 0x60: 1, 0x70: container.length, 0x74: 0 }, 0);
    container.copy(container, start, 0, 0x78);
    put({ 0x20: 0x78, 0x64: second.readUInt32LE(0x64) + 32, 0x74: start }, start);
    mendChecksum(mendChecksum(container, start), 0, start);
    expect(testsIn(await plan(saved(container)))).toEqual(['A#second', 'B#é数𝒳']);
    expect(await refusal(plan(saved(container.subarray(0, start))))).toContain('is truncated');
  });

  test("the bytecode of all of JUnit is walked to each method's exact end", async () => {
    const apk = await buildApk({ sources: java('a', [], ['class A {}']), libraries: junit5() });
    const { classes } = await ClassPath.open([archive(apk)]);
    const references = classes.flatMap((type) => type.methods).flatMap(referencesOf);
    expect(references.length).toBeGreaterThan(20_000);
    expect(references).toContainEqual({
      kind: 'method',
      className: 'java.util.Optional',
      member: 'isPresent',
      yields: 'boolean',
    });
  });
});

describe('bad input', () => {
  test.each([
    ['an empty file', () => saved(''), /tests.apk is empty/],
    ['text', () => saved('hi'), /not a zip archive/],
    ['half an APK', async () => saved((await zipFiles({ 'classes.dex': first })).subarray(0, 200)), /truncated/],
    ['half a DEX', () => saved(first.subarray(0, 300)), /truncated: it has 300 of \d+ bytes/],
    ['an empty DEX entry', () => zipped({ 'classes.dex': '' }), /classes.dex in tests.apk is truncated/],
    ['an APK without DEX', () => zipped({ 'AndroidManifest.xml': '' }), /no classes.dex\n.*assembleAndroidTest/],
    ['a bundle', () => zipped({ 'base/dex/classes.dex': first }), /would not load its base\/dex\/classes.dex/],
    ['a jar of class files', () => zipped({ 'a/A.class': 'x' }), /class files, not DEX\n.*--classpath/],
    ['a class file', () => saved(Buffer.from('cafebabe0000', 'hex')), /--classpath/],
    ['a folder', () => ({ ...saved('x'), path: folder }), /is a folder/],
    ['an unknown version', () => saved(withVersion(first, '042')), /unknown DEX version "042"/],
  ])('%s', async (_, make, expected) => {
    expect(await refusal(inspectArchive(await make()))).toMatch(expected);
  });

  function damage(random) {
    const dex = Buffer.from(varied);
    for (let left = 1 + random(3); left > 0; left--) {
      const at = 12 + random(dex.length - 16);
      if (random(3) > 0) dex[at] ^= 1 + random(255);
      else dex.writeUInt32LE([0, 0xffffffff, 0x7fffffff, random(dex.length)][random(4)], at & ~3);
    }
    return dex;
  }

  test('any damage fails the checksum', async () => {
    const random = seeded(1);
    for (let round = 0; round < 200; round++) {
      const dex = damage(random);
      if (!dex.equals(varied)) expect(await refusal(plan(saved(dex)))).toMatch(/is (damaged|truncated)/);
    }
  });

  test('damage under a mended checksum gives a plan or an error for the user, and nothing else', async () => {
    expect(testsIn(await plan(saved(varied)))).toEqual(['Sub#u', 'Sub#d', 'Sub#t', 'FourTest#t']);
    const random = seeded(2);
    let refused = 0;
    const rounds = Number(process.env.ARTRUN_FUZZ_ROUNDS ?? 1500);
    for (let round = 0; round < rounds; round++) {
      const damaged = saved(mendChecksum(damage(random)));
      await plan(damaged).catch((error) => {
        if (!(error instanceof UserError)) throw new Error(`round ${round}`, { cause: error });
        refused++;
      });
      rmSync(damaged.path);
    }
    expect(refused).toBeGreaterThan(rounds / 10);
  });

  test('a class that extends itself', async () => {
    const dex = Buffer.from(first);
    const definition = dex.readUInt32LE(0x64);
    dex.writeUInt32LE(dex.readUInt32LE(definition), definition + 8);
    expect(await refusal(plan(saved(mendChecksum(dex))))).toContain('a.A inherits from itself');
  });
});

describe('the cache', () => {
  test('an archive that was inspected is planned without being read again', async () => {
    const [inspected] = await inspectArchives([await zipped({ 'classes.dex': first })]);
    rmSync(inspected.path);
    expect(testsIn(await plan(inspected))).toEqual(['A#first']);
  });

  test('serves facts and plans without the file, by content, request and build', async () => {
    vi.stubEnv('ARTRUN_CACHE_DIR', join(folder, 'cache'));
    vi.stubEnv('ARTRUN_BUILD_ID', 'one');
    const apk = saved(second);
    const factsOf = async (it) => ({ ...(await inspectArchive(it)), path: undefined, content: undefined });
    const made = [await factsOf(apk), await loadPlan([apk], request())];
    const gone = () => ({ ...apk, path: join(folder, 'gone') });
    expect([await factsOf(gone()), await loadPlan([gone()], request())]).toEqual(made);
    await expect(loadPlan([gone()], request({ classes: ['A'] }))).rejects.toThrow('ENOENT');
    await expect(loadPlan([{ ...gone(), hash: 'other' }], request())).rejects.toThrow('ENOENT');
    vi.stubEnv('ARTRUN_BUILD_ID', 'two');
    await expect(loadPlan([gone()], request())).rejects.toThrow('ENOENT');
    vi.stubEnv('ARTRUN_BUILD_ID', undefined);
    await loadPlan([saved(readFileSync(apk.path))], request());
    await expect(loadPlan([gone()], request())).rejects.toThrow('ENOENT');
  });
});
