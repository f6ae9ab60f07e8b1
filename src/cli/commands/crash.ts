import { createReadStream } from 'node:fs';
import { codeOf, ExitStatus, messageOf, UserError } from '../../core/errors.js';
import type { Crash } from '../../events/crash.js';
import { readCrashes } from '../../crash/read/read.js';
import { openConsole } from '../../report/terminal/console.js';
import { problemLines } from '../../report/terminal/problem.js';
import { printMessage } from '../output.js';
import { readSettings, type Arguments } from '../settings.js';

export async function crashCommand(argv: Arguments): Promise<number> {
  const { options } = await readSettings(argv);
  const console = await openConsole();
  const warn = (message: string): void => printMessage(`warning: ${message}`);
  const file = argv.file as string | undefined;
  let source = file === '-' ? 'the input' : file;
  let crashes: Crash[];
  if (file === undefined) {
    const device = await (await import('../one-device.js')).oneDevice(options);
    source = device.serial;
    crashes = await (await import('../../crash/latest-crash.js')).latestCrash(device);
  } else {
    crashes = await readCrashes(file === '-' ? process.stdin : createReadStream(file), warn).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT')
        throw new UserError(`no such file: ${file}`, 'give a tombstone or a log, or - for stdin');
      throw codeOf(error)?.startsWith('E') ? new UserError(`cannot read ${file} (${messageOf(error)})`) : error;
    });
  }
  if (options.symbols.length > 0)
    (await (await import('../../crash/symbolize/symbolize.js')).symbolize(crashes, options.symbols)).forEach(warn);

  if (argv.json) {
    // One crash at a time, as a log may hold thousands.
    process.stdout.write('{"crashes": [');
    crashes.forEach((crash, index) => process.stdout.write(`${index === 0 ? '' : ','}\n${JSON.stringify(crash)}`));
    process.stdout.write('\n]}\n');
  } else {
    for (const crash of crashes) {
      const attempt = { verdict: 'crashed' as const, durationMs: 0, reason: crash.diagnosis.summary, crash };
      console.out(`${problemLines(titleOf(crash), attempt, console.colors).join('\n')}\n`);
    }
  }
  if (crashes.length > 0) return ExitStatus.passed;
  throw new UserError(
    `${source} holds no crash`,
    'artrun looks for a tombstone, a "Fatal signal" line or a FATAL EXCEPTION',
  );
}

function titleOf({ process, pid, threadName, kind }: Crash): string {
  const parts = [process, pid === undefined ? undefined : `pid ${pid}`, threadName && `thread "${threadName}"`];
  return parts.filter(Boolean).join(', ') || `a ${kind} crash`;
}
