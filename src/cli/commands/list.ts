import { withModule } from '../../core/test-id.js';
import { count } from '../../core/words.js';
import { describeCause } from '../../plan/android/instrumented.js';
import { mayInstrument } from '../../plan/android/test-apk.js';
import { countTests, type Unit } from '../../plan/plan.js';
import { openConsole } from '../../report/terminal/console.js';
import { oneLine } from '../../report/terminal/problem.js';
import { History } from '../../run/history.js';
import { selectTests } from '../../run/select.js';
import { modulesOnConsole } from '../code-on-console.js';
import { printMessage } from '../output.js';
import { withFolderBuild } from '../../inputs/folder-build.js';
import { readSettings, type Arguments } from '../settings.js';

export async function listCommand(argv: Arguments): Promise<number> {
  const { options: given, projectFolder } = await readSettings(argv);
  const console = await openConsole();
  const options = withFolderBuild(given, projectFolder);
  const modules = await modulesOnConsole(options, options.runner === 'console' ? 'console' : 'test', console, []);
  const { units, notices, sharedClasses } = await selectTests(modules, new History(projectFolder));
  for (const notice of notices) printMessage(`note: ${notice}`);
  const tests = units.reduce((sum, unit) => sum + countTests(unit), 0);
  const classes = units.flatMap((unit) => listedClasses(unit, mayInstrument(options)));
  if (argv.json) {
    process.stdout.write(`${JSON.stringify({ tests, classes }, null, 2)}\n`);
    return 0;
  }
  const shared = new Set(sharedClasses);
  const { bold, dim } = console.colors;
  const lines = classes.flatMap((listed) => {
    const how = howOf(listed);
    return [
      `${bold(oneLine(shared.has(listed.className) ? withModule(listed.className, listed) : listed.className))}  ${dim(oneLine(how))}`,
      ...listed.tests.map((name) => `  ${oneLine(name)}`),
    ];
  });
  console.out([...lines, `${count(tests, 'test')} in ${count(classes.length, 'class', 'classes')}`].join('\n'));
  return 0;
}

interface ListedClass {
  className: string;
  module?: string;
  /** The class or suite that it runs with. */
  unit: string;
  framework: Unit['framework'];
  runner: Unit['runner'];
  reason: string;
  skipped?: string;
  /** Why it runs through Instrumentation. */
  instrumented?: string;
  tests: string[];
}

function listedClasses(
  { name: unit, module, classes, framework, runner, reason, instrumentation }: Unit,
  instruments: boolean,
): ListedClass[] {
  const why = instrumentation && describeCause(instrumentation.cause);
  const need = instruments ? { instrumented: why } : { skipped: why };
  const withTests = classes.filter(({ tests }) => tests.length > 0);
  const shown = withTests.length > 0 ? withTests : [{ className: unit, tests: [] }];
  return shown.map(({ className, tests }) => ({ className, module, unit, framework, runner, reason, ...need, tests }));
}

function howOf({ runner, reason, skipped, instrumented }: ListedClass): string {
  if (instrumented !== undefined) return `am instrument: ${instrumented}`;
  return skipped === undefined ? `${runner}: ${reason}` : `not run: ${skipped}`;
}
