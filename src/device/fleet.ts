// The devices of a run: connecting to them, and leaving out those that do not suit its code.
import { listDevices } from '../adb/device-list.js';
import { DeviceError, UserError } from '../core/errors.js';
import { chooseDevices } from './choose.js';
import { abisOf, chooseAbi, requireApiLevel, type Payload } from './payload.js';
import { DeviceSession } from './session.js';
import type { RunEnvironment } from '../session/environment.js';
import type { LaunchOptions } from '../run/options.js';

export interface Member {
  session: DeviceSession;
  model: string;
}

export interface SuitedMember extends Member {
  abi: string;
}

type Environment = Pick<RunEnvironment, 'emit' | 'signal' | 'trace'>;

export class Fleet {
  readonly #options: LaunchOptions;
  readonly #environment: Environment;
  readonly #sessions: Promise<DeviceSession>[] = [];
  readonly #leaving = new AbortController();
  readonly #members: Promise<Member[]>;

  /** Starts connecting at once, so that it overlaps with reading the code. Its errors wait to be asked for. */
  constructor(options: LaunchOptions, environment: Environment) {
    this.#options = options;
    this.#environment = environment;
    this.#members = this.#connect();
    this.#members.catch(() => {});
  }

  /** Undefined if there is no device, which `suitedTo` will say. */
  async lowestApiLevel(): Promise<number | undefined> {
    const members = await this.#members.catch(() => undefined);
    return members && Math.min(...members.map(({ session }) => session.facts.apiLevel));
  }

  /** Undefined if the run has several devices. */
  async onlyMember(): Promise<Member | undefined> {
    const [member, another] = await this.#members;
    return another ? undefined : member;
  }

  async suitedTo(payload: Payload): Promise<SuitedMember[]> {
    const members = await this.#members;
    const packaged = abisOf(payload);
    const suited = members.flatMap((member) => {
      const { device, facts } = member.session;
      try {
        requireApiLevel(payload, device.serial, facts);
        const abi = chooseAbi(payload, device.serial, facts, this.#options.abi);
        if (packaged.length > 0 && !packaged.includes(abi)) {
          const mismatch = `the native libraries are for ${packaged.join(', ')}, and ${device.serial} runs ${abi}`;
          if (members.length > 1) throw new DeviceError(mismatch);
          this.#notice(`${mismatch}: tests that load them will fail`);
        }
        return [{ ...member, abi }];
      } catch (error) {
        if (members.length === 1 || !(error instanceof UserError)) throw error;
        this.#notice(`leaving out ${device.serial}: ${error.message}`);
        return [];
      }
    });
    if (suited.length === 0) throw new DeviceError('no device suits this code', 'see the reasons above');
    return suited;
  }

  /** A new session with a device that was lost, if it is back and has booted. */
  async reconnect(serial: string): Promise<DeviceSession | undefined> {
    try {
      if (!(await listDevices()).some((device) => device.serial === serial && device.state === 'device'))
        return undefined;
      const session = await this.#open(serial);
      if ((await session.ask('getprop sys.boot_completed')).trim() === '1') return session;
      await session.close();
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
    }
    return undefined;
  }

  async close(): Promise<void> {
    this.#leaving.abort();
    await Promise.all(
      this.#sessions.map((opening) =>
        opening.then(
          (session) => session.close(),
          () => {},
        ),
      ),
    );
  }

  async #connect(): Promise<Member[]> {
    const { emit } = this.#environment;
    const onProgress = (message: string): void => emit({ type: 'progress', message });
    const { ready, leftOut } = await chooseDevices(this.#options, this.#leaving.signal, onProgress);
    for (const reason of leftOut) this.#notice(`leaving out a device: ${reason}`);
    const opened = await Promise.allSettled(
      ready.map(async ({ serial, model = '' }) => ({ model, session: await this.#open(serial) })),
    );
    const members = opened.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    for (const result of opened) {
      if (result.status === 'fulfilled') continue;
      if (members.length === 0 || !(result.reason instanceof DeviceError)) throw result.reason;
      this.#notice(`leaving out a device: ${result.reason.message}`);
    }
    return members;
  }

  #open(serial: string): Promise<DeviceSession> {
    this.#leaving.signal.throwIfAborted();
    const trace = (command: string): void => this.#environment.trace(`${serial}$ ${command}`);
    const opening = DeviceSession.open({ serial, trace });
    this.#sessions.push(opening);
    return opening;
  }

  #notice(message: string): void {
    this.#environment.emit({ type: 'notice', message });
  }
}
