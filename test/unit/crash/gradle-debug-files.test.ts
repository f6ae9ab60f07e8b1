import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import yazl from 'yazl';
import { debugFilesOf } from '../../../src/inputs/gradle/debug-files.js';
import { project } from '../../support/cli.js';

test("a variant has its own libraries, and only a mapping that its APK's code names", async () => {
  const folder = project({
    'outputs/mapping/freeRelease/mapping.txt': '# pg_map_id: abc\n',
    'outputs/mapping/freeReleaseAndroidTest/mapping.txt': '# pg_map_id: stale\n',
    'outputs/mapping/paidRelease/mapping.txt': '# pg_map_id: abc\n',
    'intermediates/merged_native_libs/freeRelease/out/liba.so': '',
    'intermediates/merged_native_libs/paidRelease/out/liba.so': '',
  });
  const zip = new yazl.ZipFile();
  zip.addBuffer(Buffer.from('~~R8{"backend":"dex","pg-map-id":"abc"}'), 'classes.dex');
  zip.end();
  writeFileSync(join(folder, 'app.apk'), await buffer(zip.outputStream));
  expect(await debugFilesOf([join(folder, 'app.apk')], [folder], 'freerelease')).toEqual({
    mapping: [join(folder, 'outputs/mapping/freeRelease/mapping.txt')],
    symbols: [join(folder, 'intermediates/merged_native_libs/freeRelease')],
  });
});
