import { citationOf } from '../domain/documents.js';
import type { Step } from '../domain/research.js';
import type { ChatReply } from '../models/chat.js';

/** Several Slack messages' worth: more than an officer can review with care. */
const MAX_DRAFT_CHARACTERS = 40_000;
const MAX_PAGES_LISTED = 30;

/** Code alone writes `message`, so the asker may see it. */
export type Outcome =
  | { kind: 'drafted'; draft: string }
  | { kind: 'stopped'; cause: 'max_steps' | 'refused' | 'cut_off' | 'empty'; message: string };

const STOPS = {
  refused: 'The model declined to answer this question. Try other words, or ask a colleague.',
  cut_off: "The model's reply was cut off or too long, so I have not used it. Try a narrower question.",
  empty: 'The model gave an empty reply. Try asking again.',
};

/** What a reply comes to when it asks for no more tools. */
export function outcomeOf({ message, stop }: ChatReply): Outcome {
  const draft = message.text.trim();
  if (stop !== 'done') return stopped(stop);
  if (draft.length > MAX_DRAFT_CHARACTERS) return stopped('cut_off');
  return draft === '' ? stopped('empty') : { kind: 'drafted', draft };
}

export function outOfSteps(maxSteps: number, steps: readonly Step[]): Outcome {
  const pages = [...new Set(steps.flatMap((step) => step.passages.map(citationOf)))];
  const more = pages.length > MAX_PAGES_LISTED ? ` and ${pages.length - MAX_PAGES_LISTED} more` : '';
  const read =
    pages.length > 0 ? `Pages read: ${pages.slice(0, MAX_PAGES_LISTED).join(', ')}${more}.` : 'I read no pages.';
  const limit = `${maxSteps} ${maxSteps === 1 ? 'step' : 'steps'}`;
  const message = `I stopped at my limit of ${limit} without reaching an answer. ${read} Try a narrower question.`;
  return { kind: 'stopped', cause: 'max_steps', message };
}

function stopped(cause: keyof typeof STOPS): Outcome {
  return { kind: 'stopped', cause, message: STOPS[cause] };
}
