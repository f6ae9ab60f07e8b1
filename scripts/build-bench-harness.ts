// Rebuilds the committed harness of `artrun bench`. It holds DEX for the device, class files for --compare-jvm, and no JMH.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { harnessJar } from '../src/bench/harness.js';
import { compileHarness, HARNESS_HASHES, harnessHashes } from './bench-harness.js';
import { dex, jarOf, readFiles, zipFiles } from './support/toolchain.js';

const folder = mkdtempSync(join(tmpdir(), 'artrun-harness-'));
try {
  await compileHarness(folder);
  const classes = readFiles(folder);
  const [code = ''] = await dex([await jarOf(classes)], 24);
  writeFileSync(harnessJar(), await zipFiles({ 'classes.dex': code, ...classes }));
  writeFileSync(HARNESS_HASHES, `${JSON.stringify(harnessHashes(), null, 2)}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
