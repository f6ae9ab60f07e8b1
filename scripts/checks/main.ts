// The project's own checks, beside ESLint, Prettier and tsc.
import { readFileSync } from 'node:fs';
import { packageFile } from '../../src/core/package-root.js';
import { configSchemaText, SCHEMA_FILE } from '../config-schema.js';
import { maven, staleModules } from '../java-jars.js';
import { importOrderProblems } from './import-order.js';

const problems = importOrderProblems(packageFile('src'));
if (readFileSync(SCHEMA_FILE, 'utf8') !== configSchemaText()) {
  problems.push('artrun.schema.json differs from the table of options: run npm run build:schema');
}
for (const module of staleModules()) {
  problems.push(`the jars of src/java/${module} are not built from its sources: run npm run build:java`);
}
await maven('test-compile').catch(() => problems.push('src/java does not build without warnings, or within API 24'));
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
