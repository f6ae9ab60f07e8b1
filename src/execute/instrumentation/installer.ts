import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { DeviceFileError, pushFile } from '../../adb/files.js';
import { ApiLevel } from '../../core/api-levels.js';
import { DeviceError, UserError } from '../../core/errors.js';
import { quoteAll } from '../../core/shell-quote.js';
import type { DeviceSession } from '../../device/session.js';
import type { RunEvent } from '../../events/events.js';
import { packagesFor, type Apk, type TestApks } from './apks.js';
import { installFailure } from './install-failure.js';

/** A slow device compiles for minutes, and some ask their user first. */
const INSTALL_TIMEOUT_MS = 600_000;
const SLOW_INSTALL_MS = 10_000;

export interface InstallTerms {
  testApks: TestApks;
  abi: string;
  /** The `--abi` for `pm` and `am`, if the user chose one. */
  abiWords: string[];
  /** The user's and the build's, for the app and the test APK. */
  installOptions: string[];
  keepsInstalled: boolean;
  emit: (event: RunEvent) => void;
}

/** One package: its base APK, and its splits. */
interface Installation {
  parts: [Apk, ...Apk[]];
  options: string[];
  wasThere: boolean;
  isUtility: boolean;
}

/** By device and package. Two modules may install the same one, as the dynamic features of an app do. */
const lastInstallers = new Map<string, Installer>();

/** Puts a run's APKs on one device, and takes away those that were not there before. It outlasts a loss of the device. */
export class Installer {
  readonly #terms: InstallTerms;
  /** The packages to remove at the end. */
  readonly #added = new Set<string>();
  #leftover = '';

  constructor(terms: InstallTerms) {
    this.#terms = terms;
  }

  /** `user` is the one in front. `leftover` is a script that removes what else the run leaves on the device. */
  async install(session: DeviceSession, user: number, leftover: string, signal: AbortSignal): Promise<void> {
    const { testApks, abi, abiWords, installOptions } = this.#terms;
    const { apiLevel } = session.facts;
    const { apks, utilities, target } = testApks;
    const known = await knownPackages(session, user);
    if (!known.has(target) && !apks.some(({ packageName }) => packageName === target)) {
      throw new UserError(
        `the tests are for the app ${target}, which is neither an input nor on ${session.device.serial}`,
        "add the app's APK with another --apk",
      );
    }
    this.#leftover = leftover;
    await this.#tidyAtClose(session);
    // -r keeps the data of an app that is there. -t admits what Android Studio marks as only for tests.
    const common = ['-r', '-t', '--user', `${user}`];
    if (apiLevel >= ApiLevel.refusesOldTargets) common.push('--bypass-low-target-sdk-block');
    const ofUtility = ['-g', ...(apiLevel >= ApiLevel.scopedStorage ? ['--force-queryable'] : [])];
    for (const parts of packagesFor([...utilities, ...apks], abi)) {
      signal.throwIfAborted();
      const { packageName } = parts[0];
      const isUtility = utilities.includes(parts[0]);
      lastInstallers.set(`${session.device.serial} ${packageName}`, this);
      // An option such as -g has its effect only through an install.
      const mayReuse = known.has(packageName) && (isUtility || installOptions.length === 0);
      if (mayReuse && (await isInstalled(session, user, parts))) continue;
      const wasThere = known.has(packageName) || (await isKnownToAnyUser(session, packageName));
      const options = [...common, ...(isUtility ? ofUtility : [...abiWords, ...installOptions])];
      await this.#installOne(session, { parts, options, wasThere, isUtility }, signal);
    }
  }

  isDisplacedOn(serial: string): boolean {
    return this.#terms.testApks.apks.some(({ packageName }) => lastInstallers.get(`${serial} ${packageName}`) !== this);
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
      await session.atClose(this.#leftover);
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      if (this.#added.size === 0) return;
      notice(`${serial} is out of reach; unless it has restarted, it removes ${[...this.#added].join(' and ')} itself`);
    }
  }

  async #installOne(session: DeviceSession, installation: Installation, signal: AbortSignal): Promise<void> {
    const { parts, options, wasThere, isUtility } = installation;
    const { keepsInstalled, emit } = this.#terms;
    const { serial } = session.device;
    const [apk] = parts;
    const labels = parts.map(({ label }) => label).join(' and ');
    emit({ type: 'progress', message: `installing ${labels} on ${serial}` });
    const files = parts.map(({ path }, index) => ({ from: path, to: `${session.folder}/install${index}.apk` }));
    for (const { from, to } of files) {
      await pushFile(session.device, createReadStream(from, { signal }), to).catch((error: unknown) => {
        throw error instanceof DeviceFileError ? installFailure(serial, apk, error.message) : error;
      });
    }
    if (!wasThere && !keepsInstalled) {
      this.#added.add(apk.packageName);
      await this.#tidyAtClose(session);
    }
    const message = `${serial} is still installing ${labels}: look at its screen, where Play Protect may be waiting for a tap`;
    const reminder = setTimeout(() => emit({ type: 'notice', message }), SLOW_INSTALL_MS);
    const answer = await session
      .ask(`${installScript(files, options)}\nrm -f ${session.folder}/install*.apk`, INSTALL_TIMEOUT_MS)
      .finally(() => clearTimeout(reminder));
    // Every project on a device shares the one storage service, and a later version serves them all.
    if (isUtility && answer.includes('VERSION_DOWNGRADE')) return;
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
    const commands = [`am force-stop ${this.#terms.testApks.target}`, ...removals, this.#leftover || ':'];
    return session.atClose(`{ ${commands.join('; ')}; } </dev/null >/dev/null 2>&1`);
  }
}

/** The parts of a package go in one session, since Android checks them against each other. Only the last word says Success. */
function installScript(files: { from: string; to: string }[], options: string[]): string {
  if (files.length === 1) return quoteAll(['pm', 'install', ...options, ...files.map(({ to }) => to)]);
  const writes = files.map(
    ({ from, to }, index) => `said=$(pm install-write -S ${statSync(from).size} $id ${index}.apk ${to} 2>&1)`,
  );
  return [
    `said=$(${quoteAll(['pm', 'install-create', ...options])} 2>&1); id=\${said##*\\[}; id=\${id%%]*}`,
    `if [[ $said != *Success* ]]; then print -r -- "$said"`,
    `elif ${writes.join(' && ')}; then pm install-commit $id`,
    `else print -r -- "$said"; pm install-abandon $id >/dev/null; fi`,
  ].join('\n');
}

/**
 * With those that were removed but for their data. A failure must not make an app look new, so it is an error. Without
 * a user, Android 13 goes through all, and gives up at one that is closed to the shell, such as Secure Folder.
 */
async function knownPackages(session: DeviceSession, user: number): Promise<Set<string>> {
  const answer = await session.ask(`pm list packages -u --user ${user}`);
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
async function isInstalled(session: DeviceSession, user: number, parts: [Apk, ...Apk[]]): Promise<boolean> {
  const answer = await session.ask(`pm path --user ${user} ${parts[0].packageName}`);
  const installed = answer.match(/(?<=^package:).+/gm) ?? [];
  if (installed.length !== parts.length) return false;
  const [sums, ...hashes] = await Promise.all([session.ask(`sha1sum ${quoteAll(installed)}`), ...parts.map(sha1Of)]);
  return hashes.every((hash) => sums.includes(hash));
}

async function sha1Of({ path }: Apk): Promise<string> {
  const hash = createHash('sha1');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}
