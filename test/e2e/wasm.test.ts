// A slice of examples/wasm-to-dex, through the real CLI.
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { prepareWasmExample } from '../../examples/wasm-to-dex/prepare.js';
import { artrun, parseEvents, project, runTests } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const SLICE =
  /^SpecV1(Fac|CallIndirect|Linking|Names|Start|MultiValueIf|SignExtensionI64|SaturatingConversions|BulkBulk)Test$/;

const example = (words, env = {}) =>
  execa(process.execPath, ['--import', 'tsx', 'examples/wasm-to-dex/run.ts', ...words], { env, reject: false });

// Only the set-up for the virtual device installs the example's tools.
describe.skipIf(!hasVirtualDevice && !which.sync('wast2json', { nothrow: true }))('the Wasm example', () => {
  const device = useDevice();
  let slice;
  beforeAll(async () => {
    slice = await prepareWasmExample({ only: SLICE });
  });

  test('passes every enabled command of the spec scripts, and skips the others', async () => {
    const { status, results, result } = await runTests(device.serial, [...slice.inputs, '--suite', 'SpecV1']);
    const count = (verdict) => results.filter((each) => each.verdict === verdict).length;
    const total = (groups) => groups.reduce((sum, group) => sum + group.assertions + group.otherCommands, 0);
    expect(results.filter(({ verdict }) => !['passed', 'skipped'].includes(verdict))).toEqual([]);
    expect(new Set(results.map(({ className }) => className)).size).toBe(9);
    expect([count('passed'), count('skipped')]).toEqual([total([slice.counts]), total(slice.counts.disabled)]);
    expect(result('SpecV1FacTest#line89').verdict).toBe('passed'); // assert_exhaustion
    expect(status).toBe(0);
  });

  test('generates classes that the spec runner takes', async () => {
    const { exitCode, stderr } = await artrun(['list', ...slice.inputs, '--suite', 'SpecV1', '--runner', 'spec']);
    expect(exitCode, stderr).toBe(0);
  });

  test('runs a C program, the edge cases and 5,000 functions in 64 MB', async () => {
    const classes = ['CProgramTest', 'EdgeCasesTest', 'ManyFunctionsTest'].flatMap((name) => ['--class', name]);
    const { verdicts } = await runTests(device.serial, [...slice.inputs, ...classes, '--heap', '64m']);
    expect(verdicts.filter((line) => !line.endsWith(' passed'))).toEqual([]);
    expect(verdicts).toContain('CProgramTest#countsWordsInImportedMemory passed');
    expect(verdicts).toContain('ManyFunctionsTest#compilesIn64Megabytes passed');
  });

  test('runs a Java program that TeaVM compiled, as DEX, with the output of the JVM', async () => {
    const { verdicts } = await runTests(device.serial, [...slice.inputs, '--class', 'JavaProgramTest']);
    expect(verdicts.sort()).toEqual([
      'JavaProgramTest#printsWhatTheJvmPrinted passed',
      'JavaProgramTest#runsAsDexCode passed',
    ]);
  });

  test("takes the user's scripts, and fails each kind of false assertion", async () => {
    const script = [
      '(module (func (export "id") (param f32) (result f32) local.get 0) (func (export "trap") unreachable))',
      '(assert_return (invoke "id" (f32.const -0)) (f32.const -0))',
      '(assert_return (invoke "id" (f32.const -0)) (f32.const 0))',
      '(assert_return (invoke "id" (f32.const nan:0x1)) (f32.const nan:arithmetic))',
      '(assert_trap (invoke "trap") "integer overflow")',
      '(assert_exhaustion (invoke "id" (f32.const 0)) "call stack exhausted")',
      '(assert_invalid (module) "type mismatch")',
      '(assert_malformed (module binary "\\00asm\\01\\00\\00\\00") "unexpected end")',
      '(assert_unlinkable (module) "unknown import")',
      '(module (func (export "null") (result externref) ref.null extern))',
      '(assert_return (invoke "null") (ref.null extern))',
    ];
    const folder = project({ 'my script.wast': script.join('\n') });
    const words = ['--spec', folder, '--suite', 'SpecV1', '-s', device.serial, '--reporter', 'json'];
    const { exitCode, stdout } = await example(words, { INIT_CWD: folder });
    const verdicts = ['passed', 'passed', ...Array(7).fill('failed'), 'skipped', 'skipped'];
    expect(parseEvents(stdout).verdicts).toEqual(verdicts.map((each, i) => `SpecV1MyScriptTest#line${i + 1} ${each}`));
    expect(exitCode).toBe(1);
  });

  test('names the missing tools and how to get them', async () => {
    const { exitCode, stderr } = await example([], { PATH: project() });
    expect(stderr).toMatch(/needs wast2json.*clang.*\n.*apt-get install wabt/);
    expect(exitCode).toBe(2);
  });
});
