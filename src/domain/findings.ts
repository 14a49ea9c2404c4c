import type { Passage } from './documents.js';

/** A stretch of a draft, by offset. `end` is the offset after its last character. */
export interface Span {
  start: number;
  end: number;
}

/** One check's reason not to release a draft unreviewed. Every check returns these, and `decideRelease` weighs them. */
export interface Concern {
  /** `model` is the model's screen of the question, `draft` the draft's own wording, `document` a cited one's status. */
  source: 'rule' | 'classifier' | 'model' | 'thread' | 'draft' | 'document' | 'evidence' | 'reader' | 'pause' | 'error';
  /** The policy tier that must review it; null for the lowest. */
  tier: string | null;
  /** Whether the two models together may lift it. Only the classifier's doubt is. */
  clearable: boolean;
  /** In words that an officer can use. It may quote the draft, so the asker never sees it. */
  text: string;
  span?: Span;
  /** The classifier's score: about -1 for routine, and 1 for high stakes. */
  score?: number;
}

/** A concern that no model can lift. */
export function firmConcern(source: Concern['source'], text: string, tier: string | null = null): Concern {
  return { source, tier, clearable: false, text };
}

/** Which models said "routine" in so many words. One that was off, failed or was unclear did not. */
export interface Clearances {
  screen: boolean;
  reader: boolean;
}

/** A concern as a hold records it. */
export interface Reason {
  layer: Concern['source'];
  text: string;
}

/** The concerns that stand, apart from the evidence check's, as a case records them. */
export interface Screening {
  /** The name of the policy tier that must review it; null for routine. */
  tier: string | null;
  reasons: Reason[];
  /** Layers that were switched off or absent, each with its cause. */
  skipped: string[];
}

/** One way in which a draft is not supported by its sources. */
export interface Finding {
  kind: 'citation' | 'quotation' | 'figure' | 'input' | 'uncited' | 'link' | 'error';
  text: string;
  span?: Span;
}

/** A figure in a draft, beside where it came from. */
export interface TracedFigure {
  /** As the draft writes it. */
  figure: string;
  /** `asker` means that only the question supplies it, so it is unverified. */
  origin: 'page' | 'tool' | 'asker' | 'none';
  /** A citation or a calculation; empty when there is neither. */
  source: string;
  /** The words around the figure in its source. */
  context: string;
}

export interface Evidence {
  findings: Finding[];
  figures: TracedFigure[];
  /** One passage for each page or table that the draft cites and a tool returned, in order of first citation. */
  cited: Passage[];
}

/** What the checks made of a draft. Drafts recorded in format 1 have only `screening` and `evidence`. */
export interface Checks {
  screening: Screening;
  evidence: Evidence;
  /** Every concern that was raised, with those that the models lifted. */
  concerns?: Concern[];
  clearances?: Clearances;
}

/** The distinct figures of one origin, as the draft writes them. */
export function figuresFrom(figures: readonly TracedFigure[], origin: TracedFigure['origin']): string[] {
  return [...new Set(figures.filter((traced) => traced.origin === origin).map(({ figure }) => figure))];
}
