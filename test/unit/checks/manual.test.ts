import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { COMMANDS_PAGE, commandsPageText } from '../../../scripts/flag-tables.js';
import { packageFile } from '../../../src/core/package-root.js';

const PAGES = globSync('**/*.md', {
  cwd: packageFile(),
  absolute: true,
  ignore: ['**/{node_modules,target,build}/**'],
});
const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```[^]*?^```/gm, '');
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('the tables of flags are those of the option table', async () => {
  expect(readFileSync(COMMANDS_PAGE, 'utf8'), 'run npm run build:schema').toBe(await commandsPageText());
});

test('every link leads to a file and a heading', () => {
  const broken = PAGES.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? resolve(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  expect(PAGES.length).toBeGreaterThan(20);
  expect(broken).toEqual([]);
});
