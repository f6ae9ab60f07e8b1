// Rebuilds the committed runner. It holds DEX for the device, and class files for --compare-jvm.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  API_GUARDIAN_JAR,
  API_GUARDIAN_SOURCE,
  compileRunner,
  PROBE_JAR,
  RUNNER_HASHES,
  RUNNER_JAR,
  runnerHashes,
} from './runner-sources.js';
import { compile, dex, jarOf, readFiles, zipFiles } from './support/toolchain.js';

const folder = mkdtempSync(join(tmpdir(), 'artrun-runner-'));
try {
  await compileRunner(folder);
  const probeFolder = join(folder, 'dev', 'artrun', 'probe');
  const [probeCode = ''] = await dex([await jarOf(readFiles(probeFolder))], 24);
  writeFileSync(PROBE_JAR, await zipFiles({ 'classes.dex': probeCode }));
  rmSync(probeFolder, { recursive: true });
  const classes = readFiles(folder);
  const [code = ''] = await dex([await jarOf(classes)], 24);
  writeFileSync(RUNNER_JAR, await zipFiles({ 'classes.dex': code, ...classes }));
  const annotation = await compile({ 'API.java': readFileSync(API_GUARDIAN_SOURCE) }, []);
  const [annotationCode = ''] = await dex([await jarOf(readFiles(annotation))], 24);
  writeFileSync(API_GUARDIAN_JAR, await zipFiles({ 'classes.dex': annotationCode }));
  writeFileSync(RUNNER_HASHES, `${JSON.stringify(runnerHashes(), null, 2)}\n`);
} finally {
  rmSync(folder, { recursive: true });
}
