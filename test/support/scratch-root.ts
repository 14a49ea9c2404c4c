import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    scratchRoot: string;
  }
}

/** One folder holds all that a run writes, and goes when the run ends. */
export default function makeScratchRoot(project: TestProject) {
  const root = mkdtempSync(join(tmpdir(), 'countersign-'));
  project.provide('scratchRoot', root);
  return () => rmSync(root, { recursive: true, force: true });
}
