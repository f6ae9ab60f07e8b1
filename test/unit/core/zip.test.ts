import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { zipFiles } from '../../../scripts/support/toolchain.js';
import { withZip } from '../../../src/core/zip.js';
import { project } from '../../support/cli.js';

function contentsOf(bytes) {
  const path = join(project(), 'a.jar');
  writeFileSync(path, bytes);
  return withZip(path, 'a.jar', (zip) =>
    Promise.all(zip.names.map(async (name) => [name, String(await zip.read(name))])),
  );
}

test.each(['/a/b.pom', '../b.pom', 'C:/b.pom', '////////'])('an entry named %s is left out', async (odd) => {
  // No zip writer takes such a name.
  const zip = (await zipFiles({ ODD_NAME: 'odd', 'a.txt': 'plain' })).toString('latin1');
  expect(await contentsOf(Buffer.from(zip.replaceAll('ODD_NAME', odd), 'latin1'))).toEqual([['a.txt', 'plain']]);
});

test('a name is UTF-8 even without the flag that says so', async () => {
  const zip = await zipFiles({ 'Größe.class': 'code' });
  const flags = zip.indexOf('PK\x01\x02') + 8;
  expect(zip.readUInt16LE(flags) & 0x800).toBe(0x800);
  zip.writeUInt16LE(zip.readUInt16LE(flags) & ~0x800, flags);
  expect(await contentsOf(zip)).toEqual([['Größe.class', 'code']]);
});
