import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The limits only catch a hang: no test is timed.
  test: { include: ['test/**/*.test.ts'], testTimeout: 240_000, hookTimeout: 120_000, maxWorkers: 3 },
});
