import { posix } from 'node:path';
import { Shell, type ShellListener } from '../adb/shell.js';
import { quote, quoteAll } from '../core/shell-quote.js';
import { deferred, within } from '../core/time.js';
import { fittingCommand } from './long-script.js';
import type { DeviceSession } from './session.js';
import type { VmCommand } from './vm-command.js';

const KILL_TIMEOUT_MS = 5000;
/** How long a daemon that a test left may hold the connection open after the VM has ended. */
const LINGER_MS = 500;

export interface VmStart {
  command: VmCommand;
  /** The VM's own, which exists. */
  folder: string;
  /** `runner`: the connection is on descriptors 3 and 4, and 1 and 2 are files. `program`: it is on 0, 1 and 2. */
  streams: 'runner' | 'program';
  listener: ShellListener;
}

/** A VM under a shell that kills it, and its children, when the connection closes or the VM ends. */
export class VmProcess {
  readonly shell: Shell;
  /** Undefined if it never started. */
  readonly pid: Promise<number | undefined>;
  /** The exit status, or undefined if the device was lost. */
  readonly exited: Promise<number | undefined>;
  readonly #session: DeviceSession;

  static async start(session: DeviceSession, start: VmStart): Promise<VmProcess> {
    const script = await fittingCommand(session, wrapperScript(start), posix.basename(start.folder));
    const [pid, status] = [deferred<number | undefined>(), deferred<number>()];
    let notes: string | undefined = '';
    const stderr = (data: Buffer): void => {
      if (notes === undefined) return start.listener.stderr(data);
      notes += data.toString('latin1');
      const [line, digits] = /^pid (\d+)\n/m.exec(notes) ?? [];
      if (line === undefined) return;
      pid.resolve(Number(digits));
      if (start.streams === 'program') {
        start.listener.stderr(Buffer.from(notes.replace(line, ''), 'latin1'));
        notes = undefined;
        return;
      }
      const ending = /^status (\d+)\n/m.exec(notes);
      if (ending) status.resolve(Number(ending[1]));
    };
    const shell = await Shell.start(session.device, script, { stdout: (data) => start.listener.stdout(data), stderr });
    void shell.exited.then(() => pid.resolve(undefined));
    if (start.streams === 'runner') shell.acknowledgeAtOnce();
    const lingering = status.promise.then(async (value) => {
      shell.closeInput();
      return (await within(LINGER_MS, shell.exited)) ?? value;
    });
    const exited = Promise.race([shell.exited, lingering, session.closed.then(() => undefined)]);
    return new VmProcess(
      session,
      shell,
      pid.promise,
      exited.finally(() => shell.close()),
    );
  }

  private constructor(
    session: DeviceSession,
    shell: Shell,
    pid: Promise<number | undefined>,
    exited: Promise<number | undefined>,
  ) {
    this.#session = session;
    this.shell = shell;
    this.pid = pid;
    this.exited = exited;
  }

  /** Afterwards `exited` settles within seconds, even if the device does not answer. */
  kill(): void {
    void within(KILL_TIMEOUT_MS, this.exited).then(() => this.shell.close());
    void this.pid
      .then((pid) => (pid === undefined ? '' : this.#session.ask(`kill -9 ${pid}`, KILL_TIMEOUT_MS)))
      .catch(() => this.shell.close());
  }
}

/** With `set -m` the VM leads a process group, so that one kill reaches whatever its tests started. */
function wrapperScript({ command, folder, streams }: VmStart): string {
  const workFolder = quote(command.workFolder);
  const isRunner = streams === 'runner';
  const redirections = isRunner ? ` 3>&1 4<&0 </dev/null >>${folder}/stdout 2>>${folder}/stderr` : '';
  const variables = command.environment.map(quote).join(' ');
  return [
    // A test may have removed the working folder, or left its VM's files full.
    `cd ${workFolder} 2>/dev/null || { mkdir -p ${workFolder} && cd ${workFolder}; }`,
    ...(isRunner ? [`for f in journal stdout stderr; do echo -n >${folder}/$f; done`] : []),
    `set -m; trap 'kill -9 -$! $!; exit 129' HUP`,
    `(echo "pid $BASHPID" >&2; export ${variables}; exec ${quoteAll(command.words)}${redirections}) &`,
    // `wait` also returns for a VM that is only stopped.
    `until wait $!; s=$?; ! kill -0 $!; do sleep 0.1; done 2>/dev/null`,
    `kill -9 -$! 2>/dev/null`,
    // The connection stays until the host has stopped writing to it.
    ...(isRunner ? [`trap - HUP; echo "status $s" >&2; read -r -N -1 rest`] : []),
    'exit $s',
  ].join('\n');
}
