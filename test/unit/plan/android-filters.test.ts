import { beforeAll, expect, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../../scripts/support/toolchain.js';
import { filteredOn } from '../../../src/plan/android/filters.js';
import { archive, java, JUNIT4, plan, refusal, testsIn } from '../../fixtures/plan/planning.js';

const KEPT = '@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface';
const sources = {
  ...java(
    'androidx.test.filters',
    [],
    [
      ...['Suppress', 'RequiresDevice', 'SmallTest', 'LargeTest', 'FlakyTest'].map((name) => `${KEPT} ${name} {}`),
      `${KEPT} SdkSuppress { int minSdkVersion() default 1; int maxSdkVersion() default 999;
      int[] excludedSdks() default {}; String codeName() default "unset"; }`,
    ],
  ),
  ...java(
    'p',
    [...JUNIT4, 'androidx.test.filters.*'],
    [
      `@SmallTest @SdkSuppress(minSdkVersion = 28) public class A {
      @Test public void ofClass() {}
      @Test @LargeTest @SdkSuppress(maxSdkVersion = 26) public void own() {}
      @Test @FlakyTest @SdkSuppress(excludedSdks = {26, 31}) public void gaps() {}
      @Test @SdkSuppress(minSdkVersion = 31, codeName = "S") public void preview() {}
    }`,
    ],
  ),
  ...java(
    'p.q',
    [...JUNIT4, 'androidx.test.filters.*'],
    ['public class B { @Test @RequiresDevice public void real() {} @Test @Suppress public void never() {} }'],
  ),
};
let apk;
beforeAll(async () => {
  apk = archive(await buildApk({ sources, libraries: [JUNIT_4] }));
});

test.each([
  [{ apiLevel: 26 }, 'gaps never ofClass preview'],
  [{ apiLevel: 30 }, 'never own preview'],
  [{ apiLevel: 30, codeName: 'S' }, 'never own'],
  [{ apiLevel: 31, hardware: 'ranchu' }, 'gaps never own real'],
])('the filters on %o leave out: %s', async (traits, expected) => {
  const conditional = (await plan(apk)).units.flatMap((unit) => unit.conditional);
  const filtered = filteredOn({ codeName: 'REL', hardware: 'qcom', ...traits }, conditional);
  expect(
    filtered
      .map(({ name }) => name)
      .sort()
      .join(' '),
  ).toBe(expected);
});

test.each([
  ['size', 'small', 'A#gaps A#ofClass A#preview'],
  ['size', 'large', 'A#own'],
  ['annotation', 'androidx.test.filters.SmallTest,androidx.test.filters.FlakyTest', 'A#gaps'],
  ['notAnnotation', 'androidx.test.filters.SdkSuppress', 'B#never B#real'],
  ['class', 'p.A#own, p.q.B', 'A#own B#never B#real'],
  ['notClass', 'p.A,p.q.B#never', 'B#real'],
  ['package', 'p.q', 'B#never B#real'],
  ['notPackage', 'p.q', 'A#gaps A#ofClass A#own A#preview'],
  ['tests_regex', 'A#o', 'A#ofClass A#own'],
  ['tests_regex', String.raw`(?i)\Ap\Q.a#\E\p{Alpha}{3}\z`, 'A#own'],
])('-e %s=%s selects %s', async (key, value, expected) => {
  expect(
    testsIn(await plan(apk, { runnerArguments: [[key, value]] }))
      .sort()
      .join(' '),
  ).toBe(expected);
});

test.each([
  ['size', 'huge', 'names no size'],
  ['size', 'medium', 'no selected test matches -e size=medium'],
  ['tests_regex', '(', 'not a regular expression'],
])('-e %s=%s is refused', async (key, value, message) => {
  expect(await refusal(plan(apk, { runnerArguments: [[key, value]] }))).toContain(message);
});
