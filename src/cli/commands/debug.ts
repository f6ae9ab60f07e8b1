import { hostCommand } from '../../core/shell-quote.js';
import { shortPath } from '../../report/terminal/problem.js';
import { withFolderBuild } from '../../inputs/folder-build.js';
import { hasInputs } from '../../inputs/options.js';
import { Debugger } from '../../execute/art/debugger.js';
import { History } from '../../run/history.js';
import { interruptSignal } from '../interrupt.js';
import { keysOf, OPTIONS, type OptionKey, type Options } from '../option-table.js';
import { printMessage } from '../output.js';
import { checkedOptions, withChosen, withDefaults } from '../option-values.js';
import { flagWords, readSettings, RERUN_KEYS, type Arguments, type Settings } from '../settings.js';
import { withDevice } from '../with-device.js';
import { runOnConsole, withProgramFile } from './run.js';
import { consoleFor, testOnConsole } from '../test-on-console.js';

/** One VM, which may stand at a breakpoint for as long as the user likes. */
const ONE_PATIENT_VM: Partial<Options> = {
  timeout: 0,
  globalTimeout: 0,
  maxRestarts: 0,
  retries: 0,
  repeat: 1,
  jobs: 1,
  isolate: 'none',
  eachDevice: false,
  allDevices: false,
  compareJvm: false,
  failFast: false,
  // A debugger reaches only the tests that run directly.
  instrumentNeeded: true,
};

const TEST_CHOICES: OptionKey[] = ['suite', 'class', 'filter', 'exclude', 'tag', 'excludeTag', 'lastFailed', 'shard'];

export async function debugCommand(argv: Arguments): Promise<number> {
  const given = await withProgramFile(await readSettings(argv), argv.file);
  const isProgram = argv.file !== undefined || given.flags.main !== undefined;
  const settings = argv.file === undefined ? withInputs(given) : given;
  const { port } = settings.options;
  const console = await consoleFor(settings.options);
  // A failure's rerun command can carry them, and must work with `debug` in the place of `test`.
  const unused = (['timeout', 'retries'] as const).filter((key) => key in settings.flags).map((key) => `--${key}`);
  if (unused.length > 0) console.error(`note: a debugged run has no use for ${unused.join(' and ')}`);
  const attached = new Debugger(() => console.error(instructions(port)));
  await attached.listen(port);
  const signal = interruptSignal();
  const start = (options: Options): Promise<number> =>
    isProgram
      ? runOnConsole({ ...settings, options }, signal, attached)
      : testOnConsole({ ...settings, options }, console, { signal, debugger: attached });
  try {
    const options = withFolderBuild(settings.options, settings.projectFolder);
    return await withDevice(withChosen(options, ONE_PATIENT_VM), start, signal);
  } finally {
    attached.close();
  }
}

/** Without inputs on the command line, the config's are used, else the last run's, else the folder's build. */
function withInputs(settings: Settings): Settings {
  const { options, flags, configFile, projectFolder } = settings;
  if (hasInputs(withDefaults(flags))) return settings;
  if (configFile !== undefined && hasInputs(options)) {
    printMessage(`using the inputs of the config, ${shortPath(configFile)}`);
    return settings;
  }
  const history = new History(projectFolder);
  if (history.lastRun === undefined) return settings;
  const origin = { folder: projectFolder, nameOf: (key: string) => `"${key}" in ${shortPath(history.file)}` };
  const lastRun = checkedOptions(history.lastRun, origin);
  const selects = TEST_CHOICES.some((key) => key in flags);
  const keys = keysOf('Inputs', 'Selection', 'VM').filter(
    (key) =>
      key in lastRun &&
      lastRun[key] !== OPTIONS[key].default &&
      !(key in flags) &&
      !(selects && TEST_CHOICES.includes(key)),
  );
  const taken = Object.fromEntries(keys.map((key) => [key, lastRun[key]]));
  printMessage(`using the inputs of the last run: ${hostCommand(flagWords(taken, keys))}`);
  const rerun = [...settings.rerun, ...flagWords(taken, RERUN_KEYS)];
  return { ...settings, options: withChosen(options, taken), rerun };
}

function instructions(port: number): string {
  return [
    `Ready: the VM is waiting for a debugger on 127.0.0.1:${port}`,
    `  IntelliJ, Android Studio: Run > Edit Configurations > + > Remote JVM Debug, host 127.0.0.1, port ${port}`,
    `  VS Code: { "type": "java", "request": "attach", "name": "artrun", "hostName": "127.0.0.1", "port": ${port} }`,
    process.platform === 'win32'
      ? `  jdb -connect com.sun.jdi.SocketAttach:hostname=127.0.0.1,port=${port}`
      : `  jdb -attach 127.0.0.1:${port}`,
  ].join('\n');
}
