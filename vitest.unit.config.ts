// npm run test:unit: the tests that need no device and no adb, on any system. They need a JDK, Maven and Chrome.
import { defineConfig } from 'vitest/config';
import which from 'which';
import all from './vitest.config.js';

const isMissing = (program: string): boolean => which.sync(program, { nothrow: true }) === null;

const exclude = [
  // The workflows' scripts are for Linux, and their linters come through micromamba.
  ...(process.platform !== 'linux' || isMissing('micromamba') ? ['test/unit/init/workflows.test.ts'] : []),
  // On Windows, xmllint changes the line ends of what it prints.
  ...(process.platform === 'win32' || isMissing('xmllint') ? ['test/unit/report/junit-xml.test.ts'] : []),
];
if (exclude.length > 0) console.error(`left out on this machine: ${exclude.join(', ')}`);

export default defineConfig({
  test: { ...all.test, include: ['test/unit/**/*.test.ts'], exclude, globalSetup: [] },
});
