import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { DeviceFileError, pushFile } from '../../adb/files.js';
import { DeviceError, UserError } from '../../core/errors.js';
import { quote, quoteAll } from '../../core/shell-quote.js';
import type { DeviceSession } from '../../device/session.js';
import type { RunEvent } from '../../events/events.js';
import { apksFor, type Apk, type TestApks } from './apks.js';
import { installFailure } from './install-failure.js';

/** A slow device compiles for minutes, and some ask their user first. */
const INSTALL_TIMEOUT_MS = 600_000;

export interface InstallTerms {
  testApks: TestApks;
  abi: string;
  /** The `--abi` for `pm` and `am`, if the user chose one. */
  abiWords: string[];
  keepsInstalled: boolean;
  emit: (event: RunEvent) => void;
}

/** Puts a run's APKs on one device, and takes away those that were not there before. It outlasts a loss of the device. */
export class Installer {
  readonly #terms: InstallTerms;
  /** The packages to remove at the end. */
  readonly #added = new Set<string>();

  constructor(terms: InstallTerms) {
    this.#terms = terms;
  }

  async install(session: DeviceSession, signal: AbortSignal): Promise<void> {
    const { testApks, abi } = this.#terms;
    const apks = apksFor(testApks, abi);
    const known = await knownPackages(session);
    if (!known.has(testApks.target) && !apks.some(({ packageName }) => packageName === testApks.target)) {
      throw new UserError(
        `the tests are for the app ${testApks.target}, which is neither an input nor on ${session.device.serial}`,
        "add the app's APK with another --apk",
      );
    }
    await this.#tidyAtClose(session);
    for (const apk of apks) {
      signal.throwIfAborted();
      if (known.has(apk.packageName) && (await isInstalled(session, apk))) continue;
      const wasThere = known.has(apk.packageName) || (await isKnownToAnyUser(session, apk.packageName));
      await this.#installOne(session, apk, wasThere, signal);
    }
  }

  /** Never throws for a device that is gone. */
  async uninstall(session: DeviceSession): Promise<void> {
    const { serial } = session.device;
    const notice = (message: string): void => this.#terms.emit({ type: 'notice', message });
    try {
      for (const name of [...this.#added].reverse()) {
        const answer = await session.ask(`pm uninstall ${name} || pm path ${name}`);
        if (/^package:/m.test(answer)) notice(`${serial} did not uninstall ${name}: ${answer.split('\n')[0]}`);
        this.#added.delete(name);
      }
      await session.atClose('');
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      if (this.#added.size === 0) return;
      notice(`${serial} is out of reach; unless it has restarted, it removes ${[...this.#added].join(' and ')} itself`);
    }
  }

  async #installOne(session: DeviceSession, apk: Apk, wasThere: boolean, signal: AbortSignal): Promise<void> {
    const { abiWords, keepsInstalled, emit } = this.#terms;
    const { serial } = session.device;
    const path = `${session.folder}/install.apk`;
    emit({ type: 'progress', message: `installing ${apk.label} on ${serial}` });
    await pushFile(session.device, createReadStream(apk.path, { signal }), path).catch((error: unknown) => {
      throw error instanceof DeviceFileError ? installFailure(serial, apk, error.message) : error;
    });
    if (!wasThere && !keepsInstalled) {
      this.#added.add(apk.packageName);
      await this.#tidyAtClose(session);
    }
    // -r keeps the data of an app that is there. -t admits what Android Studio marks as only for tests.
    const command = quoteAll(['pm', 'install', '-r', '-t', ...abiWords, path]);
    const answer = await session.ask(`${command}; rm -f ${path}`, INSTALL_TIMEOUT_MS);
    // Whatever has that name after a refusal is not artrun's to remove.
    if (!wasThere && /^Failure \[/m.test(answer)) this.#added.delete(apk.packageName);
    if (!/^Success\b/m.test(answer)) {
      await this.#tidyAtClose(session);
      throw installFailure(serial, apk, answer);
    }
    if (wasThere && !keepsInstalled && !this.#added.has(apk.packageName)) {
      const message = `${apk.packageName} was on ${serial} before, so it is updated, and stays with its data`;
      emit({ type: 'notice', message });
    }
  }

  /** So that the device tidies up by itself if artrun is killed or the cable is pulled. */
  #tidyAtClose(session: DeviceSession): Promise<void> {
    const removals = [...this.#added].reverse().map((name) => `pm uninstall ${name}`);
    const commands = [`am force-stop ${this.#terms.testApks.target}`, ...removals];
    return session.atClose(`{ ${commands.join('; ')}; } </dev/null >/dev/null 2>&1`);
  }
}

/** With those that were removed but for their data. A failure must not make an app look new, so it is an error. */
async function knownPackages(session: DeviceSession): Promise<Set<string>> {
  const answer = await session.ask('pm list packages -u');
  const names = new Set(answer.match(/(?<=^package:)\S+/gm));
  if (names.has('android')) return names;
  throw new DeviceError(
    `${session.device.serial} does not list its packages: ${answer.trim().split('\n')[0]}`,
    'wait until it has booted, or run without --instrument',
  );
}

/** `pm list` tells of one user, and `pm uninstall` removes an app for all, as from a work profile. */
async function isKnownToAnyUser(session: DeviceSession, packageName: string): Promise<boolean> {
  return (await session.ask(`dumpsys package ${packageName}`)).includes(`Package [${packageName}]`);
}

/** Whether the device has these very bytes. SHA-1 is the best that Android 7 can compute. */
async function isInstalled(session: DeviceSession, { packageName, path }: Apk): Promise<boolean> {
  const [installed, split] = (await session.ask(`pm path ${packageName}`)).match(/(?<=^package:).+/gm) ?? [];
  if (installed === undefined || split !== undefined) return false;
  const hash = createHash('sha1');
  const [answer] = await Promise.all([
    session.ask(`sha1sum ${quote(installed)}`),
    pipeline(createReadStream(path), hash),
  ]);
  return answer.startsWith(hash.digest('hex'));
}
