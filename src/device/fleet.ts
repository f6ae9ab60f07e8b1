// The devices of a run: connecting to them, and leaving out those that do not suit its code.
import { listDevices } from '../adb/device-list.js';
import { DeviceError, UserError } from '../core/errors.js';
import type { RunEvent } from '../events/events.js';
import { chooseDevices } from './choose.js';
import type { DeviceChoice } from './options.js';
import { abisOf, chooseAbi, requireApiLevel, type Payload } from './payload.js';
import { DeviceSession } from './session.js';

/** A device of a run. One that was lost and has returned has a new session. */
export interface Device {
  session: DeviceSession;
  model: string;
}

type FleetOptions = DeviceChoice & { abi?: string; eachDevice?: boolean };

interface Environment {
  emit: (event: RunEvent) => void;
  trace: (command: string) => void;
}

export class Fleet {
  readonly #options: FleetOptions;
  readonly #environment: Environment;
  readonly #sessions: Promise<DeviceSession>[] = [];
  readonly #leaving = new AbortController();
  readonly #devices: Promise<Device[]>;

  /** Starts connecting at once, so that it overlaps with reading the code. Its errors wait to be asked for. */
  constructor(options: FleetOptions, environment: Environment) {
    this.#options = options;
    this.#environment = environment;
    this.#devices = this.#connect();
    this.#devices.catch(() => {});
  }

  /** Undefined if there is no device, which `suitedTo` will say. */
  async lowestApiLevel(): Promise<number | undefined> {
    const devices = await this.#devices.catch(() => undefined);
    return devices && Math.min(...devices.map(({ session }) => session.facts.apiLevel));
  }

  /** Undefined if the run has several devices. */
  async onlyDevice(): Promise<Device | undefined> {
    const [device, another] = await this.#devices;
    return another ? undefined : device;
  }

  /** Those that can run all of them. */
  async suitedTo(payloads: Payload[]): Promise<Device[]> {
    const devices = await this.#devices;
    const suited = devices.filter(({ session }) => {
      const { serial } = session.device;
      try {
        for (const payload of payloads) {
          requireApiLevel(payload, serial, session.facts);
          const abi = chooseAbi(payload, serial, session.facts, this.#options.abi);
          const packaged = abisOf(payload);
          if (packaged.length === 0 || packaged.includes(abi)) continue;
          const mismatch = `the native libraries are for ${packaged.join(', ')}, and ${serial} runs ${abi}`;
          if (devices.length > 1) throw new DeviceError(mismatch);
          this.#notice(`${mismatch}: tests that load them will fail`);
        }
        return true;
      } catch (error) {
        if (devices.length === 1 || !(error instanceof UserError)) throw error;
        this.#leaveOut(serial, error.message);
        return false;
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

  async #connect(): Promise<Device[]> {
    const { emit } = this.#environment;
    const onProgress = (message: string): void => emit({ type: 'progress', message });
    const { ready, leftOut } = await chooseDevices(this.#options, this.#leaving.signal, onProgress);
    for (const reason of leftOut) this.#leaveOut('a device', reason);
    const opened = await Promise.allSettled(
      ready.map(async ({ serial, model = '' }) => ({ model, session: await this.#open(serial) })),
    );
    const devices = opened.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
    for (const result of opened) {
      if (result.status === 'fulfilled') continue;
      if (devices.length === 0 || !(result.reason instanceof DeviceError)) throw result.reason;
      this.#leaveOut('a device', result.reason.message);
    }
    return devices;
  }

  #open(serial: string): Promise<DeviceSession> {
    this.#leaving.signal.throwIfAborted();
    const trace = (command: string): void => this.#environment.trace(`${serial}$ ${command}`);
    const opening = DeviceSession.open({ serial, trace });
    this.#sessions.push(opening);
    return opening;
  }

  /** The others take over its tests, unless each device is to run them all. */
  #leaveOut(which: string, reason: string): void {
    if (!this.#options.eachDevice) return this.#notice(`leaving out ${which}: ${reason}`);
    throw new DeviceError(`--each-device cannot use ${which}: ${reason}`, 'name the others with --serial');
  }

  #notice(message: string): void {
    this.#environment.emit({ type: 'notice', message });
  }
}
