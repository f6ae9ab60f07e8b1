// Every command: its flags, its examples, and its code, which loads only when it runs.
import type { Options as FlagSpec } from 'yargs';
import { keysOf, OPTIONS, type OptionKey } from './option-table.js';
import type { Arguments } from './settings.js';

export interface CommandSpec {
  /** With its positional arguments, as yargs spells them. */
  usage: string;
  describe: string;
  options: OptionKey[];
  /** Flags that are the command's own, and not keys of the config. */
  own?: Record<string, FlagSpec>;
  examples: [command: string, purpose: string][];
  /** Whether words may follow `--`. */
  takesRest?: true;
  load(): Promise<(argv: Arguments) => Promise<number>>;
}

const LAUNCH = keysOf('Inputs', 'VM', 'Device');
/** They are about tests, or about several devices. `mode` comes back as a flag that can be repeated. */
const NOT_FOR_BENCH: OptionKey[] = ['buildSettings', 'accept', 'junitVersion', 'runnerArg', 'allDevices', 'mode'];
const ONE_DEVICE: OptionKey[] = ['serial', 'waitForDevice', 'verbose'];
const json: FlagSpec = { type: 'boolean', describe: 'Print JSON' };
const repeatable = (describe: string): FlagSpec => ({ type: 'string', array: true, nargs: 1, describe });

export const COMMANDS: CommandSpec[] = [
  {
    usage: 'test [pattern..]',
    describe: 'Run JUnit tests on a device',
    options: [...keysOf('Inputs', 'Selection', 'VM', 'Device', 'Schedule', 'Android', 'Output')],
    takesRest: true,
    examples: [
      ['test ParserTest', 'Run one class of the Maven or Gradle build in this folder'],
      ['test --apk tests.apk --suite SpecV1', "Run one of an APK's suites"],
      ['test -pl core', "Run one module's tests; in a Gradle build, write :core"],
      ['test --maven . --junit results.xml', "Run a Maven library's tests on ART"],
      ['test --src src --class ParserTest#empty --watch', 'Rerun one test at each save'],
      ['test --apk tests.apk --runner console -- --details=tree', "Use JUnit's ConsoleLauncher"],
    ],
    load: async () => (await import('./commands/test.js')).testCommand,
  },
  {
    usage: 'debug [file]',
    describe: 'Run tests or a main, suspended until a debugger attaches',
    options: [...LAUNCH, ...keysOf('Selection', 'Android', 'Output', 'Debugging'), 'timeout', 'retries'],
    takesRest: true,
    examples: [
      ['debug --apk tests.apk --class ParserTest#empty', 'Debug one test on port 8000'],
      ['debug --port 5005', "Debug the config's tests, or else the last run's"],
      ['debug Hello.java', 'Debug a main'],
    ],
    load: async () => (await import('./commands/debug.js')).debugCommand,
  },
  {
    usage: 'run [file]',
    describe: 'Run a main method on a device, as java would',
    options: [...LAUNCH, 'main', 'out', 'html', 'profile', 'symbols', 'logcat', 'verbose'],
    takesRest: true,
    examples: [
      ['run Hello.java -- one two', 'Compile and run one file, with arguments'],
      ['run --apk tool.apk --main Tool --push in.bin:in.bin', 'Run a class, with a data file'],
    ],
    load: async () => (await import('./commands/run.js')).runCommand,
  },
  {
    usage: 'bench [regexp..]',
    describe: 'Run JMH benchmarks on a device',
    options: [
      ...LAUNCH.filter((key) => !NOT_FOR_BENCH.includes(key)),
      'out',
      'html',
      'profile',
      'symbols',
      'logcat',
      'verbose',
    ],
    own: {
      mode: {
        ...repeatable('How ART runs the code; by default jit. Repeat it for several side by side'),
        choices: OPTIONS.mode.choices,
      },
      'compare-jvm': { type: 'boolean', describe: "Also run on this machine's JVM" },
      result: { type: 'string', nargs: 1, describe: "Write JMH's JSON to this file" },
      baseline: { type: 'string', nargs: 1, describe: 'Show each change against this saved result' },
      'fail-on-regression': { type: 'boolean', describe: 'Fail if a benchmark is slower than in the baseline' },
      tolerance: { type: 'string', nargs: 1, describe: 'The change that does not count, in percent; by default 5' },
    },
    takesRest: true,
    examples: [
      ['bench Parser -- -f 3 -wi 2 -i 3', "Run some benchmarks of this folder's build, with JMH's options"],
      ['bench --src bench --mode interpreter --mode jit --mode aot', "Set ART's modes side by side"],
      ['bench --classpath benchmarks.jar --result old.json', 'Save a result'],
      ['bench --baseline old.json --fail-on-regression', 'Fail if the code has become slower'],
    ],
    load: async () => (await import('./commands/bench.js')).benchCommand,
  },
  {
    usage: 'list [pattern..]',
    describe: 'List the tests and their runners, without a device',
    options: [
      ...keysOf('Inputs', 'Selection'),
      'define',
      'runnerArg',
      'instrument',
      'instrumentNeeded',
      'mapping',
      'verbose',
    ],
    own: { json },
    examples: [
      ['list --apk tests.apk', 'Every test, and why its class gets its runner'],
      ['list --apk tests.apk --shard 2/4 --json', "One shard's tests, for a script"],
    ],
    load: async () => (await import('./commands/list.js')).listCommand,
  },
  {
    usage: 'build',
    describe: 'Build sources, classes or jars into one DEX archive',
    options: [...keysOf('Inputs'), 'runner', 'verbose'],
    own: { output: { type: 'string', alias: 'o', nargs: 1, demandOption: true, describe: 'The archive to write' } },
    examples: [['build --src src -o out.jar', 'Make an archive that --apk takes']],
    load: async () => (await import('./commands/build.js')).buildCommand,
  },
  {
    usage: 'crash [file]',
    describe: "Explain crashes and ANRs; with no file, the device's latest crash",
    options: [...ONE_DEVICE, 'symbols', 'mapping', 'gradle', 'variant'],
    own: { json },
    examples: [
      ['crash tombstone_07 --symbols obj/', 'Explain a tombstone, with source lines'],
      ['crash trace.txt --mapping mapping.txt', 'Explain a minified trace from a console'],
      ['crash bugreport.zip', 'Every crash and ANR in an archive or a folder'],
      ['crash - --json', 'Read a log from stdin'],
    ],
    load: async () => (await import('./commands/crash.js')).crashCommand,
  },
  {
    usage: 'logcat',
    describe: "Follow the device's log",
    options: ONE_DEVICE,
    own: {
      tag: repeatable('Only lines with this tag'),
      pid: repeatable('Only lines of this process'),
      level: { type: 'string', nargs: 1, describe: 'The lowest level: verbose, debug, info, warning, error or fatal' },
      dump: { type: 'boolean', alias: 'd', describe: 'Print what the log holds, and exit' },
    },
    examples: [['logcat --level warning --tag dalvikvm64', "Follow the VM's warnings and errors"]],
    load: async () => (await import('./commands/logcat.js')).logcatCommand,
  },
  {
    usage: 'report <folders..>',
    describe: 'Merge saved runs, and render them again',
    options: ['junit', 'html', 'coverage', 'coverageMin', 'reporter', 'showFailed'],
    examples: [['report shard-1 shard-2 --html report.html', 'Make one page of two shards']],
    load: async () => (await import('./commands/report.js')).reportCommand,
  },
  {
    usage: 'devices',
    describe: 'List the attached devices',
    options: [],
    own: { json },
    examples: [['devices --json', 'With their API levels and ABIs, for a script']],
    load: async () => (await import('./commands/devices.js')).devicesCommand,
  },
  {
    usage: 'doctor',
    describe: 'Check this machine and its devices, and say how to fix each gap',
    options: ['serial', 'virtual', 'virtualArchive', 'yes', 'verbose'],
    own: { deep: { type: 'boolean', describe: 'Prove on the device each thing that artrun relies on' } },
    examples: [
      ['doctor -s emulator-5554', 'Check the tools and one device'],
      ['doctor --deep', 'Try each launcher, mode and tool, for a bug report'],
    ],
    load: async () => (await import('./commands/doctor.js')).doctorCommand,
  },
  {
    usage: 'clean',
    describe: "Empty artrun's cache here and on the devices",
    options: ['serial', 'allDevices', 'verbose'],
    examples: [['clean -s emulator-5554', 'Empty the cache here and on one device']],
    load: async () => (await import('./commands/clean.js')).cleanCommand,
  },
  {
    usage: 'init',
    describe: 'Write a config, a Gradle plugin and a GitHub Actions job',
    options: [],
    own: {
      from: {
        type: 'string',
        nargs: 1,
        describe: 'The git URL or tarball from which the job installs artrun; by default where this one came from',
      },
      'gradle-plugin': { type: 'boolean', describe: 'Add artrunTest to a Gradle build; --no-gradle-plugin does not' },
      ide: { ...repeatable('Also write attach settings for this IDE'), choices: ['vscode', 'intellij'] },
      force: { type: 'boolean', describe: 'Overwrite existing files' },
    },
    examples: [['init --from ./artrun-0.2.0.tgz --ide vscode', 'Write the config, the job and attach settings']],
    load: async () => (await import('./commands/init.js')).initCommand,
  },
];
