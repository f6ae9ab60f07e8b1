// npm run test:long: the tests that take too long for every change.
import { defineConfig } from 'vitest/config';
import all from './vitest.config.js';

export default defineConfig({
  test: { ...all.test, include: ['test/long/**/*.long.ts'], testTimeout: 1_800_000, maxWorkers: 1 },
});
