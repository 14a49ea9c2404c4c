import { z } from 'zod';
import { recordedPassage } from './documents.js';
import { bulkyText, label, quotes, quoting, reportedNumber, sharedText, structure } from './fields.js';

/** Which days the firm works. */
const calendar = z.object({
  /** 1 is Monday and 7 is Sunday. */
  days: z.array(z.number()).readonly(),
  /** YYYY-MM-DD. */
  holidays: z.array(label).readonly(),
});
export type Calendar = z.infer<typeof calendar>;

const calculation = z.object({
  /** In the calculator's syntax, so that it can be run again. */
  expression: z.string(),
  /** The calculator's plain value for `expression`. */
  value: z.string(),
  /** Present if it counted working days. */
  calendar: calendar.optional(),
});
export type Calculation = z.infer<typeof calculation>;

/** One tool call and what came of it. */
export const step = z.object({
  /** As the model wrote it, so it may name no real tool. */
  tool: z.string(),
  arguments: quoting(z.unknown().optional()),
  /** The text that went back to the model. */
  result: quoting(bulkyText),
  isError: z.boolean(),
  /** What the tool took from the library. For a summary, the page itself; for a table, the computed result. */
  passages: z.array(recordedPassage),
  calculation: quoting(calculation).nullable(),
  /** A model wrote `result`, so it is no source for a figure. */
  modelWritten: z.boolean(),
  /** The documents that a tool went through whole. A comparison adds how many differences it found, and which it showed. */
  coverage: z
    .object({
      of: z.array(quoting(z.string())),
      differences: z.number().optional(),
      shown: z.array(z.number()).optional(),
    })
    .optional(),
});
export type Step = z.infer<typeof step>;

/** A step that stands for a person having opened these pages. */
export function stepShowing(passages: Step['passages']): Step {
  const result = passages.map(({ text }) => text).join('\n');
  return { tool: 'read_page', arguments: {}, result, isError: false, passages, calculation: null, modelWritten: false };
}

/** An earlier question in the thread. It has an answer only if one was released and still stands. */
export interface Exchange {
  question: string;
  answer: string | null;
}

const usage = z.object({
  inputTokens: reportedNumber,
  outputTokens: reportedNumber,
  /** An estimate. Null when the model's price is not known. */
  costUsd: z.number().nullable().catch(null),
});
export type Usage = z.infer<typeof usage>;

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
  };
}

/** One exchange with a model, as it was sent and received. */
export const modelCall = z.object({
  purpose: z.enum(['agent', 'screen', 'reader', 'summary']),
  provider: label,
  requestedModel: label,
  reportedModel: label.nullable(),
  /** It is never erased, so nothing of a case may be put in it. */
  system: sharedText,
  /** The tool definitions, as JSON text. */
  tools: sharedText,
  /** Each message sent, as JSON text. */
  messages: z.array(quoting(bulkyText)),
  settings: structure(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
  /** The provider's reply, as JSON text; null when the call failed. */
  reply: quoting(z.string()).nullable(),
  error: quoting(z.string()).nullable(),
  usage,
  milliseconds: z.number(),
  /** The earlier cases of the thread that the model could have been shown. */
  quotes,
});
export type ModelCall = z.infer<typeof modelCall>;
