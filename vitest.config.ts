import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts with the largest files. These are small and take minutes, so they would run on alone at the end. */
const SLOW = /faults\/harness|erasure\/property|library\/(?:ingest|index-contract)/;

class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlow = ({ moduleId }: TestSpecification): number => Number(SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => isSlow(b) - isSlow(a));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // The limits only catch a hang: no test is timed.
    testTimeout: 240_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    // Loading the product and indexing the samples anew for each file would take a third of the run.
    isolate: false,
    unstubEnvs: true,
    restoreMocks: true,
    globalSetup: 'test/support/scratch-root.ts',
  },
});
