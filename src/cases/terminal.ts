import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { ATTACHMENT_LIMITS, checkSize, type RemoteFile } from '../domain/attachments.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import { type Case, draftOf, isOpen, TERMINAL } from './case.js';
import type { ContextSource } from './context.js';
import { holdFor } from './holding.js';
import { Pause } from './pause.js';
import { type Researcher, research } from './research.js';
import type { CaseStore } from './store.js';

/** A file on the operator's own disk. */
export interface LocalFile {
  path: string;
  size: number;
}

const FROM_DISK: ContextSource = {
  async download({ name, url, size }) {
    checkSize(size ?? 0, ATTACHMENT_LIMITS.megabytes);
    const bytes = await readFile(url ?? '').catch((error: unknown) => {
      throw new PlainError(`It could not be opened: ${messageOf(error)}.`);
    });
    return { name, bytes };
  },
};

/** Runs a question for an operator. It is recorded like any other, but never posted to Slack. */
export async function askInTerminal(
  researcher: Researcher,
  asking: { operator: Person; question: string; files: readonly LocalFile[]; signal: AbortSignal },
): Promise<Case> {
  const { cases, policy } = researcher;
  const { operator, question, signal } = asking;
  const ts = randomUUID();
  const asked = { channel: TERMINAL, ts, thread: ts, direct: false, question, resubmits: null };
  const files = asking.files.map(({ path, size }, index): RemoteFile => {
    return { id: `${ts}/file/${index}`, name: basename(path), state: 'hosted', url: path, size };
  });
  const { id } = cases.openWithFiles(operator, { origin: 'terminal', ...asked }, files);
  try {
    const running = cases.record(id, { type: 'case.started', data: { policy: policy.version } });
    const result = await research({ ...researcher, source: FROM_DISK }, running, signal);
    if (result.kind === 'failed') return cases.record(id, { type: 'case.failed', data: result.failure });
    return cases.ledger.transact(() => {
      const drafted = cases.record(id, { type: 'draft.checked', data: result.checked });
      const hold = holdFor(policy, result.checked, new Pause(cases.ledger).mode());
      return hold ? cases.record(id, { type: 'case.held', data: hold }) : release(cases, drafted, null);
    });
  } catch (error) {
    const failure = { cause: signal.aborted ? 'interrupted' : 'error', message: 'The command did not finish.' };
    if (isOpen(cases.get(id))) cases.record(id, { type: 'case.failed', data: failure });
    throw error;
  }
}

/** The operator's own yes or no. It casts no vote, so it is never counted as compliance's. */
export function decideInTerminal(cases: CaseStore, c: Case, approve: boolean): Case {
  if (approve) return release(cases, c, c.asker);
  return cases.record(c.id, { type: 'case.rejected', data: { message: 'Rejected in a terminal.' } }, c.asker);
}

function release(cases: CaseStore, c: Case, by: Person | null): Case {
  const { text, hash } = draftOf(c);
  const data = { text, textHash: hash, release: by ? 'terminal' : 'unreviewed' } as const;
  return cases.record(c.id, { type: 'case.released', data }, by);
}
