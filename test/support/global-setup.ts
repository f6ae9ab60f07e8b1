// Brings the committed jars up to date, and tells the tests where adb is and, where there is no virtual device, which attached one to use.
import type { TestProject } from 'vitest/node';
import { rebuildStaleJars } from '../../scripts/java-jars.js';
import { findAdb } from '../../src/adb/program.js';

declare module 'vitest' {
  interface ProvidedContext {
    adb: string;
    attachedSerial: string | undefined;
  }
}

export default async function setUp(project: TestProject) {
  await rebuildStaleJars();
  project.provide('adb', findAdb());
  project.provide('attachedSerial', process.env.ARTRUN_TEST_SERIAL);
}
