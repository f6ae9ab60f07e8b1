// The Action from a fresh copy of the repository, as GitHub unpacks it: with no dist and no node_modules.
import { cpSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { project } from '../support/cli.js';
import { runAction } from '../support/composite-action.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

test('it builds artrun, even in a job that is set up for production', async () => {
  const actionPath = project();
  const isKept = (path) => !/^(\.git|\.artrun|node_modules|dist)$/.test(relative(packageFile(), path));
  cpSync(packageFile(), actionPath, { recursive: true, filter: isKept });
  const workspace = project({ 'tests.apk': readFileSync(await smallApk()) });
  const inputs = { device: 'attached', args: '--apk tests.apk -Dmood=happy', 'artifact-name': '' };
  const env = { ANDROID_SERIAL: device.serial, NODE_ENV: 'production' };
  const actions = { 'actions/cache/restore': () => {}, 'actions/cache/save': () => {} };
  const { hasFailed, log } = await runAction(inputs, { workspace, actionPath, env, actions });
  expect([hasFailed, log]).toEqual([false, expect.stringMatching(/^4 passed/m)]);
});
