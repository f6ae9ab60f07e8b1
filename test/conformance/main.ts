// npm run conformance -- [--only REGEX] [--runner NAME] [SUITE or LIBRARY...]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { BUILD_TOOLS, isDebian12, requireAttachedSerial, setUp } from '../../scripts/support/machine.js';
import { runScript } from '../../scripts/support/script.js';
import { messageOf, UserError } from '../../src/core/errors.js';
import { packageFile } from '../../src/core/package-root.js';
import { startVirtualDevice } from '../../src/device/virtual.js';
import { compareWithJUnit } from './compare.js';
import { plainOnDevice, plainOnJvm } from './plain-junit.js';
import { prepare } from './prepare.js';
import { LIBRARIES, type Library } from './projects/libraries.js';
import { checkLibraries } from './projects/report.js';
import { SUITES, type Suite } from './suites.js';
import { throughArtrun } from './through-artrun.js';
import { differences, tally, type Difference, type Verdict } from './verdicts.js';

interface Request {
  suites: Suite[];
  libraries: Library[];
  only: RegExp;
  runner: string;
}

const RESULTS = packageFile('.artrun', 'conformance');

await runScript(async () => {
  const request = readRequest();
  const isVirtual = isDebian12() && !process.env.ANDROID_SERIAL;
  await setUp(BUILD_TOOLS, isVirtual);
  const device = isVirtual ? await startVirtualDevice() : undefined;
  try {
    const serial = device?.serial ?? (await requireAttachedSerial());
    let [tests, faults] = [0, 0];
    for (const suite of request.suites) {
      const counts = await check(suite, serial, request);
      tests += counts.tests;
      faults += counts.faults;
    }
    if (request.libraries.length > 0) {
      const counts = await checkLibraries(request.libraries, serial, RESULTS);
      tests += counts.tests;
      faults += counts.faults;
    }
    if (tests + faults === 0) throw new UserError(`no test class matches ${request.only}`, 'change --only');
    console.log(`${tests} tests, ${faults} faults of artrun's. Every verdict is in ${RESULTS}`);
    return faults === 0 ? 0 : 1;
  } finally {
    await device?.stop();
  }
});

function readRequest(): Request {
  const names = [...SUITES, ...LIBRARIES].map(({ name }) => name);
  try {
    const { values, positionals } = parseArgs({
      options: { only: { type: 'string', default: '.' }, runner: { type: 'string', default: 'auto' } },
      allowPositionals: true,
    });
    const unknown = positionals.find((name) => !names.includes(name));
    if (unknown !== undefined) throw new Error(`there is no suite named ${unknown}`);
    const isWanted = ({ name }: { name: string }): boolean => positionals.length === 0 || positionals.includes(name);
    // A library runs as its build does, so it can be neither narrowed nor given another runner.
    const libraries = values.only === '.' && values.runner === 'auto' ? LIBRARIES.filter(isWanted) : [];
    return { suites: SUITES.filter(isWanted), libraries, only: new RegExp(values.only), runner: values.runner };
  } catch (error) {
    throw new UserError(
      messageOf(error),
      `usage: npm run conformance -- [--only REGEX] [--runner NAME] [${names.join('|')}]...`,
    );
  }
}

async function check(
  suite: Suite,
  serial: string,
  { only, runner }: Request,
): Promise<{ tests: number; faults: number }> {
  console.log(suite.library);
  const prepared = await prepare(suite, only);
  if (prepared.classes.length === 0) return { tests: 0, faults: 0 };
  mkdirSync(RESULTS, { recursive: true });
  const side = async (name: string, run: () => Promise<Verdict[]>): Promise<Verdict[]> => {
    const start = performance.now();
    const verdicts = await run();
    writeFileSync(join(RESULTS, `${suite.name}-${name}.json`), JSON.stringify(verdicts, null, 1));
    console.log(`  ${name.padEnd(7)}${tally(verdicts)} in ${((performance.now() - start) / 1000).toFixed(0)} s`);
    return verdicts;
  };
  const byArtrun = await side('artrun', () => throughArtrun(prepared, serial, runner));
  const byJUnit = await side('junit', () => plainOnDevice(prepared, serial));
  const byJvm = await side('jvm', () => plainOnJvm(prepared));
  const { faults, unsteady } = await compareWithJUnit(prepared, serial, byArtrun, byJUnit);
  show('differ between ART and the JVM', ['ART', 'JVM'], differences(byJUnit, byJvm));
  show('vary between runs of plain JUnit on the device', ['artrun', 'JUnit'], unsteady);
  show('DIFFER between artrun and JUnit on the device', ['artrun', 'JUnit'], faults);
  return { tests: byJUnit.length, faults: faults.length };
}

function show(heading: string, [leftName, rightName]: [string, string], found: Difference[]): void {
  if (found.length > 0) console.log(`  ${found.length} methods ${heading}:`);
  for (const { className, method, left, right } of found) {
    console.log(`    ${className}#${method}  ${leftName}: ${tally(left)}; ${rightName}: ${tally(right)}`);
    const cause = [...left, ...right].find((each) => each.cause !== '')?.cause;
    if (cause !== undefined) console.log(`      ${cause.replace(/\s+/g, ' ').slice(0, 160)}`);
  }
}
