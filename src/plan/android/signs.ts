// What shows that code needs Instrumentation.

const ROOTS = ['androidx.test', 'android.support.test'];
/** Only their `getArguments` works in a plain run. */
export const REGISTRIES = [...ROOTS, 'androidx.test.platform.app'].map((root) => `${root}.InstrumentationRegistry`);
/** What hands out a real Context or drives a screen. A Context itself is no sign: it may be a mock, or null. */
export const CLASSES = [
  ...['Android', 'Application', 'Instrumentation', 'Loader', 'Service', 'SingleLaunchActivity'].map(
    (kind) => `android.test.${kind}TestCase`,
  ),
  ...['InstrumentationTestCase', 'InstrumentationTestCase2', 'TestCase', 'UnitTestCase'].map(
    (kind) => `android.test.Activity${kind}`,
  ),
  'android.test.ProviderTestCase2',
  ...ROOTS.flatMap((root) => [
    `${root}.annotation.UiThreadTest`,
    `${root}.internal.runner.junit4.AndroidJUnit4ClassRunner`,
    `${root}.internal.runner.junit4.statement.UiThreadStatement`,
    ...['ActivityTest', 'GrantPermission', 'ServiceTest', 'UiThreadTest'].map((kind) => `${root}.rule.${kind}Rule`),
  ]),
  'androidx.test.core.app.ActivityScenario',
  'androidx.test.core.app.ActivityScenarioKt',
  'androidx.test.core.app.ApplicationProvider',
  'androidx.test.core.app.DeviceCapture',
  'androidx.test.services.storage.TestStorage',
  'androidx.fragment.app.testing.FragmentScenario',
  'de.mannodermaus.junit5.ActivityScenarioExtension',
];
export const PACKAGES = [
  ...ROOTS.flatMap((root) =>
    ['espresso', 'uiautomator', 'rule.provider', 'runner.lifecycle', 'runner.screenshot'].map(
      (name) => `${root}.${name}.`,
    ),
  ),
  'androidx.test.ext.junit.rules.',
  'androidx.benchmark.',
  'androidx.compose.ui.test.',
  'de.mannodermaus.junit5.compose.',
];
/** Zygote installs the key store's provider, so only an app has it. The app's own code may be what asks for it. */
export const KEY_STORE = { provider: 'AndroidKeyStore', classes: 'android.security.keystore.' };
export const CUSTOM_FILTER = 'androidx.test.filters.CustomFilter';
