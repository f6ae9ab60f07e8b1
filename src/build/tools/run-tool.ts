// Runs one of the user's build tools as a process.
import { stripVTControlCharacters } from 'node:util';
import { UserError } from '../../core/errors.js';
import { hostCommand } from '../../core/shell-quote.js';

const MAX_OUTPUT_CHARACTERS = 1024 * 1024;

export interface ToolResult {
  ok: boolean;
  /** The end of both streams, interleaved. */
  output: string;
}

export async function runTool(
  { onCommand, signal }: { onCommand?: (commandLine: string) => void; signal?: AbortSignal },
  command: string,
  args: string[],
  options: { cwd?: string; env?: Record<string, string> } = {},
): Promise<ToolResult> {
  const { execa } = await import('execa');
  signal?.throwIfAborted();
  onCommand?.(hostCommand([command, ...args]));
  const tool = execa(command, args, {
    ...options,
    stdin: 'ignore',
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  let output = '';
  for (const stream of [tool.stdout, tool.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.length > 2 * MAX_OUTPUT_CHARACTERS) output = `[cut]\n${output.slice(-MAX_OUTPUT_CHARACTERS)}`;
    });
  }
  // A launcher script's child may outlive it and hold the pipes open.
  const stopReading = (): void => [tool.stdout, tool.stderr].forEach((stream) => stream.destroy());
  signal?.addEventListener('abort', stopReading);
  const result = await tool;
  signal?.removeEventListener('abort', stopReading);
  signal?.throwIfAborted();
  if (result.code !== undefined) {
    throw new UserError(`cannot run ${command} (${result.code})`, 'check that it is installed and executable');
  }
  return { ok: !result.failed, output: stripVTControlCharacters(output).trimEnd() };
}
