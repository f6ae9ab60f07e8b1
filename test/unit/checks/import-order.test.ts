import { expect, test } from 'vitest';
import { importOrderProblems } from '../../../scripts/checks/import-order.js';
import { project } from '../../support/cli.js';

test('an import from a later folder, adbkit outside adb/ and an unknown folder are each found', () => {
  const source = project({
    'run/fine.ts': "import '../core/a.js'; import './b.js'; import 'node:fs';",
    'core/back.ts': "export const load = () => import('../cli/main.js');",
    'run/kit.ts': "import '@devicefarmer/adbkit';",
    'extra/a.ts': '',
  });
  expect(importOrderProblems(source).sort()).toEqual([
    'src/core/back.ts must not import ../cli/main.js',
    'src/extra/a.ts is in no known folder',
    'src/run/kit.ts must not import @devicefarmer/adbkit',
  ]);
});

test('a circle is found, of types too, and a report may not import from a run', () => {
  const source = project({
    'plan/a.ts': "import type { B } from './b.js';",
    'plan/b.ts': "import './deep/c.js';",
    'plan/deep/c.ts': "export const load = () => import('../a.js');",
    'report/live.ts': "import '../run/ledger.js'; import '../events/events.js';",
  });
  expect(importOrderProblems(source)).toEqual([
    'src/report/live.ts must not import ../run/ledger.js',
    'imports form a circle: plan/a.ts > plan/b.ts > plan/deep/c.ts > plan/a.ts',
  ]);
});
