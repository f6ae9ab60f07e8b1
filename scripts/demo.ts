// npm run demo: the example suite on the attached device, or else on the virtual one.
import { canRunVirtualDevice } from '../src/core/virtual-home.js';
import { attachedSerial, BUILD_TOOLS, requireAttachedSerial, setUp } from './support/machine.js';
import { CLI, runScript, runVisibly } from './support/script.js';

await runScript(async () => {
  const serial = canRunVirtualDevice() ? await attachedSerial() : await requireAttachedSerial();
  await setUp(BUILD_TOOLS, serial === undefined);
  const device = serial === undefined ? ['--virtual'] : ['--serial', serial];
  const words = ['test', '--src', 'examples/demo', '--suite', 'DemoSuite', ...device, ...process.argv.slice(2)];
  console.error(`$ artrun ${words.join(' ')}`);
  return runVisibly(process.execPath, [CLI, ...words]);
});
