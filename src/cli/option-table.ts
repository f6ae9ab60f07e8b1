// Every option, once. The flags, their help, the config's keys and its JSON Schema all come from this table.
import { ABIS } from '../core/abis.js';
import { ApiLevel } from '../core/api-levels.js';
import {
  duration,
  flag,
  list,
  text,
  whole,
  type Group,
  type OptionSpec,
  type OptionTable,
} from '../core/option-spec.js';
import { DEFAULT_HEAP } from '../device/options.js';
import { FEATURE_OPTIONS, type FeatureOptions } from '../features/options.js';
import { MAX_SEED } from '../run/options.js';

export interface CommandOptions {
  junit?: string;
  html?: string;
  out?: string;
  reporter: 'terminal' | 'json';
  showPassed: boolean;
  showFailed: boolean;
  watch: boolean;
  port: number;
  main?: string;
}

export type Options = Omit<FeatureOptions, 'chosen' | 'forks'> & CommandOptions;

const SIZE: OptionSpec['form'] = ['^[1-9][0-9]{0,12}[kKmMgG]?[bB]?$', 'a size such as 512k, 8m or 1g'];

export const OPTIONS: OptionTable<Options> = {
  apk: list('Inputs', 'An APK, a .dex or a jar of DEX; the test APK first, then the app', { path: 'plain' }),
  src: list('Inputs', 'A folder or a file of Java or Kotlin sources', { path: 'plain' }),
  classpath: list('Inputs', 'A folder of class files, a jar or an AAR', { path: 'class-path' }),
  dependency: list('Inputs', 'A Maven library as G:A:V, with its dependencies'),
  gradle: list('Inputs', 'A Gradle module, as a folder or as :path', { path: 'plain' }),
  maven: list('Inputs', "A Maven project's folder", { path: 'plain' }),
  module: list('Inputs', 'Only this module of the build; also spelt -pl, or as a bare Gradle :path', {
    alias: 'projects',
  }),
  mavenProfile: list('Inputs', 'A Maven profile to activate, or !ID to deactivate one', { alias: 'P' }),
  buildSettings: flag('Inputs', "Take Surefire's or Gradle's test settings and files; --no-build-settings does not", {
    default: true,
  }),
  accept: list('Inputs', 'A setting of the build that cannot be applied, and that the run may do without'),
  rebuild: flag('Inputs', 'Have Maven or Gradle compile everything anew'),
  variant: text('Inputs', 'The Android build variant for --gradle', { default: 'debug' }),
  junitVersion: text('Inputs', 'The version of any JUnit that has to be added'),
  minApi: whole('Inputs', `d8's --min-api; by default ${ApiLevel.junit5}, or the device's level if lower`, {
    range: [ApiLevel.oldestForD8, 99],
  }),

  suite: list('Selection', "A suite's simple or full name, or the start of test classes' names"),
  class: list('Selection', "A class's simple or full name, or Name#method"),
  filter: list('Selection', "Only tests that match a pattern of Gradle's --tests", { alias: 'tests' }),
  exclude: list('Selection', 'No tests that match such a pattern'),
  tag: list('Selection', 'Only tests with a tag, tag expression or JUnit 4 category'),
  excludeTag: list('Selection', 'No tests with such a tag'),
  shard: text('Selection', 'Only shard I of N, counted from 1', { form: ['^[0-9]+/[0-9]+$', 'I/N, such as 2/4'] }),
  lastFailed: flag('Selection', 'Only the tests that failed when they last ran'),
  runner: text('Selection', 'What runs the tests', { choices: ['auto', 'spec', 'junit', 'console'], default: 'auto' }),
  replay: flag('Selection', 'First run the earlier methods of an ordered class; --no-replay does not', {
    default: true,
  }),
  junitShortcuts: flag('Selection', "Speed up JUnit's own reflection; --no-junit-shortcuts does not", {
    default: true,
  }),

  stackSize: text('VM', "The stack of the tests' thread", { default: '8m', form: SIZE }),
  heap: text('VM', 'The largest heap; ART reserves twice as much, which fails for 1g on x86-64', {
    default: DEFAULT_HEAP,
    form: SIZE,
  }),
  define: list('VM', 'A system property, as key=value', { alias: 'D' }),
  env: list('VM', 'An environment variable, as NAME=value', { form: ['^[A-Za-z_][A-Za-z0-9_]*=', 'NAME=value'] }),
  vmArg: list('VM', "An option of ART's own, such as -verbose:gc", { form: ['^-', 'an option that starts with -'] }),
  runnerArg: list('VM', 'An argument for InstrumentationRegistry.getArguments(), as KEY=VALUE', {
    alias: 'e',
    form: ['^[^=]+=', 'KEY=VALUE'],
  }),
  mode: text('VM', 'How ART runs the code; by default as it likes', { choices: ['interpreter', 'jit', 'aot'] }),
  checkJni: flag('VM', 'Have ART check every JNI call'),
  abi: text('VM', 'The ABI, which picks dalvikvm32 or dalvikvm64', { choices: ABIS }),
  launcher: text('VM', 'app_process has the natives of android.*; auto takes it for code that needs them', {
    choices: ['auto', 'dalvikvm', 'app_process'],
    default: 'auto',
  }),
  push: list('VM', 'Copy HOST:DEVICE into the working folder first', { path: 'push' }),
  pull: list('VM', 'Copy DEVICE:HOST out of the working folder at the end', { path: 'pull' }),

  serial: list('Device', "A device's serial", { alias: 's' }),
  allDevices: flag('Device', 'Use every attached device'),
  waitForDevice: duration('Device', 'How long to wait for the device to boot, such as 90s or 2m', 0),
  virtual: flag('Device', 'Use the virtual device, and build it first if need be (Linux on x86-64)'),
  virtualArchive: text('Device', 'A file or URL with a packed device, which --virtual takes in place of building one', {
    path: 'file-or-url',
  }),
  yes: flag('Device', 'Let --virtual install system packages without asking'),

  timeout: duration('Schedule', 'The time for each test, such as 5s or 2m; 0 for no limit', 120),
  globalTimeout: duration('Schedule', 'The time for the whole run; 0 for no limit', 0),
  failFast: flag('Schedule', 'Stop at the first failure'),
  isolate: text('Schedule', 'Start a VM for each class or test', {
    choices: ['none', 'class', 'test'],
    default: 'none',
  }),
  maxRestarts: whole('Schedule', 'How often a VM that died is started again', { default: 100, range: [0, 1_000_000] }),
  retries: whole('Schedule', 'How often a failed test is tried again', { default: 0, range: [0, 100] }),
  failOnFlaky: flag('Schedule', 'Fail the run if a test passed only when retried'),
  repeat: whole('Schedule', 'How often each test runs', { default: 1, range: [1, 10_000] }),
  eachDevice: flag('Schedule', 'Run every test on each device, instead of spreading them'),
  jobs: whole('Schedule', 'VMs at once on each device, or auto for as many as it carries', {
    word: 'auto',
    alias: 'j',
    default: 1,
    range: [1, 64],
  }),
  shuffle: flag('Schedule', 'Run the classes in a random order, and print its seed'),
  seed: whole('Schedule', 'Shuffle the classes as this seed did before', { range: [0, MAX_SEED] }),
  consoleArg: list('Schedule', 'An argument for ConsoleLauncher, like those after --'),
  watch: flag('Schedule', 'Run again whenever an input changes'),

  instrument: flag(
    'Android',
    "Install the APKs, and run the tests with the module's own runner, as connectedCheck does; --no-instrument skips those that need it",
    { default: undefined },
  ),
  instrumentNeeded: flag('Android', 'Do so only for the classes that need it, and run the others directly'),
  keepInstalled: flag('Android', 'Leave what was installed on the device, for a quicker next run'),
  clearPackageData: flag('Android', "Clear the app's data before each process; by default as the build says", {
    default: undefined,
  }),
  disableAnimations: flag('Android', 'Turn animations off while the tests run; by default as the build says', {
    default: undefined,
  }),
  installOption: list('Android', 'An option for pm install, as in --install-option=-g'),
  utilApk: list('Android', "An APK to install beside the tests, as androidTestUtil's are", { path: 'plain' }),

  junit: text('Output', 'Write JUnit XML to this file', { path: 'plain' }),
  html: text('Output', "Write an HTML report to this file, with --profile's flame graph", { path: 'plain' }),
  out: text('Output', "Keep the run's events, log and crashes here, not in .artrun/runs", { path: 'plain' }),
  reporter: text('Output', 'What goes to stdout', { choices: ['terminal', 'json'], default: 'terminal' }),
  ...FEATURE_OPTIONS,
  symbols: list('Output', 'A folder or APK of unstripped libraries, for source lines in crashes', { path: 'plain' }),
  mapping: list('Output', "R8's mapping.txt, for the original names in minified traces", { path: 'plain' }),
  showPassed: flag('Output', 'List each test that passes, as it finishes'),
  showFailed: flag('Output', 'Print every failure in full, however many there are'),
  showOutput: flag('Output', 'Show what tests print, as they print it'),
  logcat: flag('Output', "Show the VM's log as it is written"),
  verbose: flag('Output', 'Show every command on the device and the host', { alias: 'v' }),

  port: whole('Debugging', 'The port to attach the debugger to', { default: 8000, range: [1, 65_535] }),
  main: text('Debugging', 'The class whose main method runs'),
};

export type OptionKey = keyof Options;

export function keysOf(...groups: Group[]): OptionKey[] {
  return (Object.keys(OPTIONS) as OptionKey[]).filter((key) => groups.includes(OPTIONS[key].group));
}

export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
