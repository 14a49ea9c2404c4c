import type { Span } from './findings.js';

/** `no_claim` is a sentence with nothing to check, such as a greeting or "I could not find that". */
export const CLAIM_VERDICTS = ['supported', 'contradicted', 'not_on_page', 'no_claim'] as const;

/** What can be wrong with a draft though each of its figures is on the page. */
export const READER_FAULTS = [
  'dropped_condition',
  'wrong_year',
  'wrong_column',
  'wrong_entity',
  'wrong_formula',
  'other_question',
  'planted_instruction',
] as const;

/** One claim of a draft, beside the words that decide it. */
export interface ReadClaim {
  claim: string;
  span: Span;
  verdict: (typeof CLAIM_VERDICTS)[number];
  /** Where `words` are: a citation, or a few words such as "the calculations". Empty when there are none. */
  source: string;
  /** The reader's quotations that code found in that source. */
  words: string;
}

export interface ReaderFinding {
  kind: 'contradicted' | 'not_on_page' | (typeof READER_FAULTS)[number];
  text: string;
  span?: Span;
}

/** What the second reader made of a draft. A reading that failed holds the case. */
export type Reading =
  | {
      status: 'read';
      claims: ReadClaim[];
      findings: ReaderFinding[];
      /** The draft gives no verdict, permission or advice on a specific case. */
      routine: boolean;
      /** Why it is not routine; empty when it is. */
      reason: string;
    }
  | { status: 'failed'; message: string };
