import type { Passage } from './documents.js';

/** Why a case is held, in words an officer can use. It may quote the draft, so the asker never sees it. */
export interface Reason {
  layer: 'rule' | 'classifier' | 'model' | 'thread' | 'draft' | 'evidence' | 'pause' | 'error';
  text: string;
}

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

/** The distinct figures of one origin, as the draft writes them. */
export function figuresFrom(figures: readonly TracedFigure[], origin: TracedFigure['origin']): string[] {
  return [...new Set(figures.filter((traced) => traced.origin === origin).map(({ figure }) => figure))];
}
