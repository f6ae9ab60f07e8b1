// What --coverage costs on real libraries under --maven, with nothing to build.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { checkOut } from '../conformance/projects/checkout.js';
import { LIBRARIES } from '../conformance/projects/libraries.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const NAMES = ['cli', 'csv', 'jsoup'];
const SUMMARY = /^\d{3,} passed.* in /m;
const WITH_TABLE = /^ {2}Total.* of \d{3,}[^]*^\d{3,} passed.* in /m;

export async function* coverageCost(watch: Stopwatch): AsyncGenerator<Figure> {
  for (const library of LIBRARIES.filter(({ name }) => NAMES.includes(name))) {
    const project = join(watch.folder, library.name);
    cpSync(await checkOut(library), project, { recursive: true });
    const run = (words: string[], expected: RegExp) => async (): Promise<number> => {
      await watch.deviceIsIdle();
      return watch.artrunTest(['--maven', project, ...words], expected);
    };
    const commands = { plain: run([], SUMMARY), measured: run(['--coverage', 'coverage'], WITH_TABLE) };
    // A build that had to download a library runs once more.
    await commands.plain();
    const { plain, measured } = await medians(3, commands);
    yield ratio(`Coverage of ${library.name}`, measured, ['a plain run', plain], 1.5);
  }
}
