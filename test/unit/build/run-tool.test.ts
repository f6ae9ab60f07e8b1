import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import 'execa'; // Loaded before the platform is changed, so that it goes on starting programs in this system's way.
import { expect, onTestFinished, test, vi } from 'vitest';
import { runTool } from '../../../src/build/tools/run-tool.js';
import { project } from '../../support/cli.js';

test.skipIf(process.platform === 'win32')(
  'on Windows, taskkill gets a cancelled tool while it still lives',
  async () => {
    const folder = project({ calls: '', taskkill: '#!/bin/sh\nkill -0 "$2" && echo "$1 $3 $4" >"${0%/*}/calls"' });
    chmodSync(join(folder, 'taskkill'), 0o755);
    vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => (platform.mockRestore(), void vi.unstubAllEnvs()));
    await expect(runTool({ signal: AbortSignal.timeout(500) }, 'sleep', ['60'])).rejects.toThrow();
    expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('/pid /t /f\n');
  },
);
