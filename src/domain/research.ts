import type { Passage } from './documents.js';

/** One tool call and what came of it. */
export interface Step {
  /** As the model wrote it, so it may name no real tool. */
  tool: string;
  arguments: unknown;
  /** The text that went back to the model. */
  result: string;
  isError: boolean;
  /** What the tool took from the library. For a summary, the page itself; for a table, the computed result. */
  passages: Passage[];
  calculation: Calculation | null;
  /** A model wrote `result`, so it is no source for a figure. */
  modelWritten: boolean;
}

export interface Calculation {
  /** In the calculator's syntax, so that it can be run again. */
  expression: string;
  /** The calculator's plain value for `expression`. */
  value: string;
  /** Present if it counted working days. */
  calendar?: Calendar;
}

/** Which days the firm works. */
export interface Calendar {
  /** 1 is Monday and 7 is Sunday. */
  readonly days: readonly number[];
  /** YYYY-MM-DD. */
  readonly holidays: readonly string[];
}

/** An earlier question in the thread. It has an answer only if one was released and still stands. */
export interface Exchange {
  question: string;
  answer: string | null;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  /** An estimate. Null when the model's price is not known. */
  costUsd: number | null;
}

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
  };
}

/** One exchange with a model, as it was sent and received. */
export interface ModelCall {
  purpose: 'agent' | 'screen' | 'reader' | 'summary';
  provider: string;
  requestedModel: string;
  reportedModel: string | null;
  system: string;
  /** The tool definitions, as JSON text. */
  tools: string;
  /** Each message sent, as JSON text. */
  messages: string[];
  settings: Record<string, string | number | boolean>;
  /** The provider's reply, as JSON text; null when the call failed. */
  reply: string | null;
  error: string | null;
  usage: Usage;
  milliseconds: number;
}
