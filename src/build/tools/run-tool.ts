// Runs one of the user's build tools as a process.
import { constants, setPriority } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import { ifPossible } from '../../core/cache/disk.js';
import { UserError } from '../../core/errors.js';
import { killWindowsTree } from '../../core/kill-tree.js';
import { hostCommand } from '../../core/shell-quote.js';

const MAX_OUTPUT_CHARACTERS = 1024 * 1024;

export interface ToolTerms {
  onCommand?: (commandLine: string) => void;
  signal?: AbortSignal;
  /** A tool that is started for this leaves the processor to the user's build, which everything waits for. */
  isBesideBuild?: boolean;
}

export interface ToolResult {
  ok: boolean;
  /** The end of both streams, interleaved. */
  output: string;
}

/** Right after the start, since on Linux only the threads that are yet to be made inherit it. */
export function giveWay(pid: number | undefined): void {
  if (pid !== undefined) ifPossible(() => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL));
}

export async function runTool(
  { onCommand, signal, isBesideBuild }: ToolTerms,
  command: string,
  args: string[],
  options: { cwd?: string; env?: Record<string, string> } = {},
): Promise<ToolResult> {
  const { execa } = await import('execa');
  signal?.throwIfAborted();
  onCommand?.(hostCommand([command, ...args]));
  const isWindows = process.platform === 'win32';
  const tool = execa(command, args, {
    ...options,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    cancelSignal: isWindows ? undefined : signal,
  });
  if (isBesideBuild) giveWay(tool.pid);
  let output = '';
  for (const stream of [tool.stdout, tool.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > 2 * MAX_OUTPUT_CHARACTERS) output = `[cut]\n${output.slice(-MAX_OUTPUT_CHARACTERS)}`;
    });
  }
  const cancel = (): void => {
    if (isWindows) void killWindowsTree(tool.pid).then(() => tool.kill());
    // A launcher script's child may outlive it and hold the pipes open.
    for (const stream of [tool.stdout, tool.stderr]) stream.destroy();
  };
  signal?.addEventListener('abort', cancel);
  const result = await tool;
  signal?.removeEventListener('abort', cancel);
  signal?.throwIfAborted();
  if (result.code !== undefined) {
    throw new UserError(`cannot run ${command} (${result.code})`, 'check that it is installed and executable');
  }
  return { ok: !result.failed, output: stripVTControlCharacters(output).trimEnd() };
}
