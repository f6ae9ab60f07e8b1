import { codeOf, ExitStatus, messageOf, UserError } from '../../core/errors.js';
import { groupRepeats, signatureOf, signatureOfHang } from '../../crash/diagnose/repeats.js';
import { readInput } from '../../crash/read/input.js';
import type { Findings, Warn } from '../../events/crash.js';
import { openConsole } from '../../report/terminal/console.js';
import { findingLines } from '../../report/terminal/findings.js';
import { oneLine } from '../../report/terminal/problem.js';
import { printMessage } from '../output.js';
import { readSettings, type Arguments } from '../settings.js';

export async function crashCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const { options } = settings;
  const console = await openConsole();
  let status: ExitStatus = ExitStatus.passed;
  const warn: Warn = (message, kind) => {
    if (kind === 'damaged') status = ExitStatus.usage;
    printMessage(`warning: ${oneLine(message)}`);
  };
  const file = argv.file as string | undefined;
  let source = file === '-' ? 'the input' : file;
  let findings: Findings;
  if (file === undefined) {
    const device = await (await import('../one-device.js')).oneDevice(options);
    source = device.serial;
    findings = { crashes: await (await import('../../crash/latest-crash.js')).latestCrash(device), hangs: [] };
  } else {
    findings = await readFile(file, warn);
  }
  const { crashes, hangs } = findings;
  for (const crash of crashes) crash.signature ??= signatureOf(crash);
  for (const hang of hangs) hang.signature = signatureOfHang(hang);
  if ([options.symbols, options.mapping, options.gradle].some((paths) => paths.length > 0)) {
    await (await import('../crash-names.js')).restoreNames(findings, settings, console, warn);
  }

  const groups = [...groupRepeats(crashes), ...groupRepeats(hangs)];
  if (argv.json) {
    const counts = groups.map(({ reports, count }) => ({ signature: reports[0]?.signature, count }));
    printJson({ crashes, ...(hangs.length > 0 && { hangs }), ...(counts.length > 0 && { groups: counts }) });
  } else {
    for (const group of groups) console.out(`${findingLines(group, console.colors).join('\n')}\n`);
  }
  if (groups.length > 0) return status;
  throw new UserError(
    `${source} holds no crash`,
    'artrun looks for a tombstone, a "Fatal signal" line, a stack trace or a thread dump',
  );
}

function readFile(file: string, warn: Warn): Promise<Findings> {
  return readInput(file === '-' ? process.stdin : file, warn).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT')
      throw new UserError(`no such file: ${file}`, 'give a report, a log, an archive or a folder, or - for stdin');
    throw codeOf(error)?.startsWith('E') ? new UserError(`cannot read ${file} (${messageOf(error)})`) : error;
  });
}

/** One item at a time, as a log may hold thousands. */
function printJson(lists: Record<string, object[]>): void {
  for (const [place, [key, items]] of Object.entries(lists).entries()) {
    process.stdout.write(`${place === 0 ? '{' : ', '}"${key}": [`);
    items.forEach((item, index) => process.stdout.write(`${index === 0 ? '' : ','}\n${JSON.stringify(item)}`));
    process.stdout.write('\n]');
  }
  process.stdout.write('}\n');
}
