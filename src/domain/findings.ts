import { z } from 'zod';
import { recordedPassage } from './documents.js';
import { label, quoting } from './fields.js';
import { CLAIM_VERDICTS } from './reading.js';

/** A stretch of a draft, by offset. `end` is the offset after its last character. */
export const span = z.object({ start: z.number(), end: z.number() });
export type Span = z.infer<typeof span>;

/** One check's reason not to release a draft unreviewed. Every check returns these, and `decideRelease` weighs them. */
const concern = z.object({
  /** `model` is the model's screen of the question, `draft` the draft's own wording, `document` a cited one's status. */
  source: z.enum([
    'rule',
    'classifier',
    'model',
    'thread',
    'draft',
    'document',
    'evidence',
    'reader',
    'pause',
    'error',
  ]),
  /** The policy tier that must review it; null for the lowest. */
  tier: label.nullable(),
  /** Whether the two models together may lift it. Only the classifier's doubt is. */
  clearable: z.boolean(),
  /** In words that an officer can use. It may quote the draft, so the asker never sees it. */
  text: quoting(z.string()),
  span: span.optional(),
  /** The classifier's score: about -1 for routine, and 1 for high stakes. */
  score: z.number().optional(),
  /** For a follow-up, the terms of the hold that it follows. They stand in for a tier that the policy has lost. */
  terms: z.object({ quorum: z.number(), delivery: z.enum(['thread', 'private']) }).optional(),
});
export type Concern = z.infer<typeof concern>;

/** A concern that no model can lift. */
export function firmConcern(source: Concern['source'], text: string, tier: string | null = null): Concern {
  return { source, tier, clearable: false, text };
}

/** Which models said "routine" in so many words. One that was off, failed or was unclear did not. */
const clearances = z.object({ screen: z.boolean(), reader: z.boolean() });
export type Clearances = z.infer<typeof clearances>;

/** A concern as a hold records it. */
export const reason = z.object({ layer: concern.shape.source, text: concern.shape.text });
export type Reason = z.infer<typeof reason>;

/** The concerns that stand, apart from the evidence check's, as a case records them. */
const screening = z.object({
  /** The name of the policy tier that must review it; null for routine. */
  tier: label.nullable(),
  reasons: z.array(reason),
  /** Layers that were switched off or absent, each with its cause. */
  skipped: z.array(label),
});
export type Screening = z.infer<typeof screening>;

/** One way in which a draft is not supported by its sources. */
const finding = z.object({
  kind: z.enum(['citation', 'quotation', 'figure', 'input', 'uncited', 'link', 'error']),
  text: z.string(),
  span: span.optional(),
});
export type Finding = z.infer<typeof finding>;

/** A figure in a draft, beside where it came from. */
const tracedFigure = z.object({
  /** As the draft writes it. */
  figure: z.string(),
  /** `asker` means that only the question supplies it, so it is unverified. */
  origin: z.enum(['page', 'tool', 'asker', 'none']),
  /** A citation or a calculation; empty when there is neither. */
  source: z.string(),
  /** The words around the figure in its source, which may be an earlier question. */
  context: quoting(z.string()),
});
export type TracedFigure = z.infer<typeof tracedFigure>;

export const evidence = z.object({
  findings: z.array(finding),
  figures: z.array(tracedFigure),
  /** One passage for each page or table that the draft cites and a tool returned, in order of first citation. */
  cited: z.array(recordedPassage),
});
export type Evidence = z.infer<typeof evidence>;

/** One claim of a draft, beside the words of its source that decide it. */
const readClaim = z.object({
  claim: z.string(),
  span,
  verdict: z.enum(CLAIM_VERDICTS),
  source: z.string(),
  words: quoting(z.string()),
});

/** What the checks made of a draft. Drafts recorded in format 1 have only `screening` and `evidence`. */
export const checks = z.object({
  screening,
  evidence,
  /** Every concern that was raised, with those that the models lifted. */
  concerns: z.array(concern).optional(),
  clearances: clearances.optional(),
  /** Absent unless the second reader read the draft. `model` is provider/name. */
  reading: z.object({ model: label, claims: z.array(readClaim) }).optional(),
});
export type Checks = z.infer<typeof checks>;

/** The distinct figures of one origin, as the draft writes them. */
export function figuresFrom(figures: readonly TracedFigure[], origin: TracedFigure['origin']): string[] {
  return [...new Set(figures.filter((traced) => traced.origin === origin).map(({ figure }) => figure))];
}
