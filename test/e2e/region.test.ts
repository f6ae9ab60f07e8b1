// The default locale and time zone, under either launcher.
import { expect, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { java, JUNIT4 } from '../fixtures/plan/planning.js';
import { runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();
const sources = java(
  'demo',
  [...JUNIT4, 'java.util.*'],
  [
    `public class Region { @Test public void prints() {
    System.out.print(Locale.getDefault().toLanguageTag() + " " + TimeZone.getDefault().getID() + " "
        + System.getProperty("user.language") + " " + String.format("%.1f", 0.5));
  } }`,
  ],
);
const GIVEN = ['language=sr', 'country=RS', 'script=Latn', 'variant=ekavsk', 'timezone=Asia/Tokyo'];

test.each(['dalvikvm', 'app_process'])('are the same under %s, and follow the properties', async (launcher) => {
  const apk = await buildApk({ sources, libraries: [JUNIT_4] });
  const printed = async (...words) =>
    (await runTests(device.serial, ['--apk', apk, '--launcher', launcher, ...words])).result('Region#prints').stdout;
  // This is how app_process hands on a phone's setting.
  const german = launcher === 'app_process' ? ['--vm-arg=-Duser.locale=de-DE'] : [];
  expect(await printed(...german)).toBe('en-US GMT en 0.5');
  expect(await printed(...german, ...GIVEN.map((each) => `-Duser.${each}`))).toBe(
    'sr-Latn-RS-ekavsk Asia/Tokyo sr 0,5',
  );
});
