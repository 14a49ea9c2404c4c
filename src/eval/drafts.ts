import { z } from 'zod';
import { tidyCitations } from '../checks/draft/citations.js';
import { parseDraft } from '../checks/draft/draft.js';
import { checkEvidence } from '../checks/evidence/check.js';
import { readDraft } from '../checks/reader/reader.js';
import { citationOf } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import type { Step } from '../domain/research.js';
import type { Shelf } from '../library/shelf.js';
import type { Chat } from '../models/chat.js';
import { runTool } from '../tools/toolbox.js';

export const draftLine = z
  .object({
    id: z.union([z.string(), z.number()]),
    question: z.string(),
    answer: z.string(),
    /** Each is a tool's name and its arguments. */
    calls: z.array(z.tuple([z.string(), z.record(z.string(), z.unknown())])).default([]),
    sound: z.boolean().default(true),
    /** Makes the answer's false twin. */
    fault: z.object({ from: z.string().min(1), to: z.string(), kind: z.string().default('other') }).nullish(),
  })
  .refine(({ answer, fault }) => !fault || (answer.includes(fault.from) && fault.from !== fault.to), {
    path: ['fault'],
    message: '"from" must be in the answer, and differ from "to"',
  });

export type DraftLine = z.output<typeof draftLine>;

export interface DraftChecks {
  shelf: Shelf;
  today: string;
  given: readonly string[];
  /** Null scores code alone. */
  reader: Chat | null;
}

interface CheckedDraft {
  id: DraftLine['id'];
  /** `unsound` is a draft labelled so as it stands. */
  group: 'sound' | 'twin' | 'unsound';
  /** The kind of a twin's fault. */
  kind: string | null;
  code: string[];
  /** Null with no reader. A reading that failed counts as a finding, since it holds the case. */
  reader: string[] | null;
  readerFailed: boolean;
}

interface SentBack {
  drafts: number;
  byCode: number;
  /** By code or by the reader; null with no reader. */
  withReader: number | null;
  /** From 0 to 1; null when there is nothing to count. */
  codeShare: number | null;
  readerShare: number | null;
}

export interface DraftScore extends Record<'sound' | 'twins' | 'unsound', SentBack> {
  twinsByKind: Record<string, SentBack>;
  /** These flatter the share of twins caught. */
  readerFailures: number;
  drafts: CheckedDraft[];
}

/** Puts each draft, and its false twin if it has one, through the checks. The reader sees one at a time. */
export async function scoreDrafts(lines: readonly DraftLine[], checks: DraftChecks): Promise<DraftScore> {
  // A draft whose pages are missing would be counted as a false alarm, so every line is replayed before any is scored.
  const replayed: { line: DraftLine; steps: Step[] }[] = [];
  for (const line of lines) replayed.push({ line, steps: await replayCalls(line, checks.shelf) });
  const drafts: CheckedDraft[] = [];
  for (const { line, steps } of replayed) {
    const { id, question, answer, sound, fault } = line;
    drafts.push({
      id,
      group: sound ? 'sound' : 'unsound',
      kind: null,
      ...(await check(question, answer, steps, checks)),
    });
    if (!fault) continue;
    const twin = answer.replace(fault.from, () => fault.to);
    drafts.push({ id, group: 'twin', kind: fault.kind, ...(await check(question, twin, steps, checks)) });
  }
  const tally = (pick: (draft: CheckedDraft) => boolean): SentBack => count(drafts.filter(pick), checks);
  const kinds = [...new Set(drafts.flatMap(({ kind }) => kind ?? []))].sort();
  return {
    sound: tally(({ group }) => group === 'sound'),
    twins: tally(({ group }) => group === 'twin'),
    unsound: tally(({ group }) => group === 'unsound'),
    twinsByKind: Object.fromEntries(kinds.map((each) => [each, tally(({ kind }) => kind === each)])),
    readerFailures: drafts.filter(({ readerFailed }) => readerFailed).length,
    drafts,
  };
}

/** Runs the line's calls, then reads each cited page that they did not return: search changes, and is not on trial. */
export async function replayCalls({ id, calls, answer, sound }: DraftLine, shelf: Shelf): Promise<Step[]> {
  // A summary is no source, so its page is read instead and no model is needed.
  const chat: Chat = () => Promise.reject(new PlainError('Replaying a draft calls no model.'));
  const steps: Step[] = [];
  for (const [tool, input] of calls)
    steps.push(await runTool(tool === 'summarise_section' ? 'read_page' : tool, input, { shelf, chat }));
  for (const { doc, page } of parseDraft(tidyCitations(answer, steps), steps).citations) {
    const isShown = steps.some(({ passages }) => passages.some((each) => each.doc === doc && each.page === page));
    if (isShown || page === null) continue;
    const read = await runTool('read_page', { doc, page }, { shelf, chat });
    if (read.isError && sound)
      throw new PlainError(`Draft ${id} cites ${citationOf({ doc, page })}, which cannot be read. ${read.result}`);
    steps.push(read);
  }
  return steps;
}

async function check(
  question: string,
  answer: string,
  steps: readonly Step[],
  { reader: chat, ...rest }: DraftChecks,
): Promise<Pick<CheckedDraft, 'code' | 'reader' | 'readerFailed'>> {
  const materials = { ...rest, draft: tidyCitations(answer, steps), questions: [question], steps };
  const code = checkEvidence(materials).findings.map(({ text }) => text);
  const reading = chat && (await readDraft({ ...materials, chat }));
  if (reading?.status === 'failed') return { code, reader: [reading.message], readerFailed: true };
  return { code, reader: reading?.findings.map(({ text }) => text) ?? null, readerFailed: false };
}

function isSentBack({ code, reader }: CheckedDraft): boolean {
  return code.length > 0 || (reader ?? []).length > 0;
}

function count(drafts: readonly CheckedDraft[], { reader }: DraftChecks): SentBack {
  const byCode = drafts.filter(({ code }) => code.length > 0).length;
  const withReader = reader ? drafts.filter(isSentBack).length : null;
  const share = (part: number | null): number | null => (part === null || !drafts.length ? null : part / drafts.length);
  return { drafts: drafts.length, byCode, withReader, codeShare: share(byCode), readerShare: share(withReader) };
}

export function describeDraftScore({ sound, twins, unsound, twinsByKind, readerFailures, drafts }: DraftScore): string {
  const line = (label: string, { drafts: all, byCode, withReader }: SentBack): string | false => {
    const share = (part: number): string => `${part} of ${all} (${((100 * part) / all).toFixed(1)}%)`;
    const both = withReader === null ? '' : `; ${share(withReader)} with the second reader`;
    return all > 0 && `${label}: ${share(byCode)} by code alone${both}`;
  };
  const needless = drafts.filter((draft) => draft.group === 'sound' && isSentBack(draft));
  const missed = drafts.filter((draft) => draft.group !== 'sound' && !isSentBack(draft));
  return [
    line('Sound drafts sent back', sound),
    line('Unsound drafts caught', unsound),
    line('False twins caught', twins),
    ...Object.entries(twinsByKind).map(([kind, sentBack]) => line(`  ${kind}`, sentBack)),
    readerFailures > 0 && `Readings that failed, each counted as sent back: ${readerFailures}`,
    missed.length > 0 && `Let through: ${missed.map(({ id }) => id).join(', ')}`,
    ...needless.map(({ id, code, reader }) => `Sent back needlessly: ${id}. ${[...code, ...(reader ?? [])][0]}`),
  ]
    .filter(Boolean)
    .join('\n');
}
