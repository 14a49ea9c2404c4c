import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The limits only catch a hang: no test is timed.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    // Loading the product and indexing the samples anew for each file would take a third of the run.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    globalSetup: 'test/support/scratch-root.ts',
  },
});
