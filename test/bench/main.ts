// npm run bench -- [SECTION...]. README.md has the method. It fails if a target is missed.
import { cpus } from 'node:os';
import { setUp, TEST_TOOLS } from '../../scripts/support/machine.js';
import { runScript } from '../../scripts/support/script.js';
import { UserError } from '../../src/core/errors.js';
import { startVirtualDevice } from '../../src/device/virtual.js';
import { SUITES } from '../conformance/suites.js';
import { conformanceSuite } from './conformance-suites.js';
import { junitRunner, mixedTests } from './console-launcher.js';
import { coverageCost } from './coverage.js';
import { LOG_SHAPES, measureWholeAndTenth } from './crash-log.js';
import { crashAndRestart } from './crash-restart.js';
import { measureEditLoop } from './edit-loop.js';
import { isMissed, memory, ratio, tableRow, type Figure } from './figure.js';
import { measureFourDevices } from './four-devices.js';
import { gradlePlugin, thirtyGradleModules } from './gradle-modules.js';
import { measureHtmlReport } from './html-report.js';
import { instrumentation } from './instrumentation.js';
import { firstRuns, repeatedRuns, tenTimesTheTests } from './main-job.js';
import { COLLECTIONS, JSOUP, realLibrary } from './real-library.js';
import { Stopwatch } from './stopwatch.js';
import { wasmSuite } from './wasm-suite.js';

type Section = () => AsyncIterable<Figure>;

function onFreshDevice(measure: (watch: Stopwatch) => AsyncIterable<Figure>, flags: string[] = []): Section {
  return async function* () {
    const device = await startVirtualDevice(flags);
    const watch = new Stopwatch(device.serial);
    try {
      yield* measure(watch);
    } finally {
      watch.close();
      await device.stop();
    }
  };
}

async function* mainJob(watch: Stopwatch, limit: number, limitOfFirst: number): AsyncGenerator<Figure> {
  yield* repeatedRuns(watch, limit);
  yield* firstRuns(watch, limitOfFirst);
  yield* crashAndRestart(watch);
}

const SECTIONS: Record<string, Section> = {
  open: onFreshDevice((watch) => mainJob(watch, 0.8, 1.3)),
  locked: onFreshDevice((watch) => mainJob(watch, 1.1, 2), ['--locked']),
  scale: onFreshDevice(tenTimesTheTests),
  junit: onFreshDevice(junitRunner),
  mixed: onFreshDevice(mixedTests),
  jsoup: onFreshDevice((watch) => realLibrary(watch, JSOUP)),
  library: onFreshDevice((watch) => realLibrary(watch, COLLECTIONS)),
  coverage: onFreshDevice(coverageCost),
  gradle: onFreshDevice(thirtyGradleModules),
  plugin: onFreshDevice(gradlePlugin),
  instrument: onFreshDevice(instrumentation),
  wasm: onFreshDevice(wasmSuite),
  edit: onFreshDevice(async function* ({ serial }) {
    const { artrunSeconds, byHandSeconds } = await measureEditLoop(serial);
    yield ratio('From saving a test to its verdict', artrunSeconds, ['by hand', byHandSeconds], 0.5);
  }),
  async *devices() {
    const { seconds, idealSeconds } = await measureFourDevices();
    yield ratio('Four devices', seconds, ['a quarter of the sleeps', idealSeconds], 1.15);
  },
  async *logs() {
    for (const shape of LOG_SHAPES) {
      const { whole, tenthSeconds } = await measureWholeAndTenth(500, shape);
      yield ratio(`artrun crash, 500 MB: ${shape}`, whole.seconds, ['50 MB', tenthSeconds], 11);
      yield memory(`artrun crash, 500 MB: ${shape}`, whole.peakMegabytes, 200);
    }
  },
  async *html() {
    const { openMs, bytes } = await measureHtmlReport();
    const result = { value: openMs / 1000, unit: ' s', limit: 2 };
    yield { name: 'Opening the report of 30,000 tests', measured: `${(bytes / 1e6).toFixed(1)} MB of HTML`, result };
  },
  ...Object.fromEntries(SUITES.map(({ name }) => [name, onFreshDevice((watch) => conformanceSuite(watch, name))])),
};

await runScript(async () => {
  const named = process.argv.slice(2);
  const unknown = named.find((name) => !Object.hasOwn(SECTIONS, name));
  if (unknown) throw new UserError(`there is no section ${unknown}`, `give any of: ${Object.keys(SECTIONS).join(' ')}`);
  await setUp(TEST_TOOLS, true);
  // Node reads these certificates at every start, which can take longer than a run.
  delete process.env.NODE_EXTRA_CA_CERTS;
  delete process.env.GITHUB_ACTIONS;
  process.env.NO_COLOR = '1';
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  const missed: string[] = [];
  for (const [name, section] of Object.entries(SECTIONS)) {
    if (named.length > 0 && !named.includes(name)) continue;
    console.log(`\n${name}`);
    for await (const figure of section()) {
      console.log(`  ${tableRow(figure)}`);
      if (isMissed(figure)) missed.push(`${name}: ${figure.name}`);
    }
  }
  if (missed.length > 0) console.log(`\nMissed:\n  ${missed.join('\n  ')}`);
  return missed.length > 0 ? 1 : 0;
});
