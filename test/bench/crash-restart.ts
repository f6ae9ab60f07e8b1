// What one native crash adds to a run: the report, the diagnosis and a new VM.
import { faultsApk } from '../../scripts/support/faults.js';
import { inSeconds, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const CRASHES = 10;

export async function* crashAndRestart(watch: Stopwatch): AsyncGenerator<Figure> {
  const classes = Array.from({ length: CRASHES + 1 }, (_, index) => {
    const name = `Restart${100 + index}Test`;
    const body = index < CRASHES ? 'if (Boolean.getBoolean("crash")) Faults.segv();' : '';
    return [
      `faults/${name}.java`,
      `package faults; public class ${name} { @org.junit.Test public void runs() { ${body} } }`,
    ] as const;
  });
  const words = ['--apk', await faultsApk(Object.fromEntries(classes))];
  const calm = (): number => watch.artrunTest(words, new RegExp(`^${CRASHES + 1} passed in`));
  calm();
  await watch.deviceIsIdle();
  const times = await medians(3, {
    calm,
    crashing: () => watch.artrunTest([...words, '-Dcrash=true'], new RegExp(`^1 passed, ${CRASHES} crashed in`, 'm')),
  });
  yield { name: 'A crash and restart', measured: inSeconds((times.crashing - times.calm) / CRASHES) };
}
