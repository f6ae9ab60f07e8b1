// The project's own checks, beside ESLint, Prettier and tsc.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { packageFile } from '../../src/core/package-root.js';
import { HARNESS_HASHES, harnessHashes } from '../bench-harness.js';
import { configSchemaText, SCHEMA_FILE } from '../config-schema.js';
import { importOrderProblems } from './import-order.js';
import { runnerProblems } from './runner.js';

const problems = [...importOrderProblems(packageFile('src')), ...(await runnerProblems())];
if (readFileSync(SCHEMA_FILE, 'utf8') !== configSchemaText()) {
  problems.push('artrun.schema.json differs from the table of options: run npm run build:schema');
}
if (!isDeepStrictEqual(JSON.parse(readFileSync(HARNESS_HASHES, 'utf8')), harnessHashes())) {
  problems.push("the benchmark harness's jar is not built from its sources: run npm run build:harness");
}
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
