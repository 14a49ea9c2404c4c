import { IllegalTransition } from '../cases/rules.js';
import { foldCase } from '../cases/transition.js';
import type { RecordedEvent } from '../domain/events.js';
import type { LocalTime } from './local-time.js';
import { OUTCOME_NAMES, outcomeOf } from './outcome.js';
import { storyOf } from './story.js';

/** A case as plain text. Recorded words are set behind a bar, so that none can pass for an event of their own. */
export function transcriptOf(events: readonly RecordedEvent[], time: LocalTime): string {
  const entries = storyOf(events, time).map(({ seq, time, who, title, text, notes }) => {
    const heading = [time, `event ${seq}`, who, title].filter(Boolean).join(' · ').replace(/\s+/g, ' ');
    const lines = [
      heading,
      text === '' ? null : text.replace(/^/gm, '  | '),
      ...notes.map((note) => note.replace(/^/gm, '  ')),
    ];
    return lines.filter(Boolean).join('\n');
  });
  return [`Case ${events[0]?.case}: ${standingInWords(events)}`, ...entries].join('\n\n');
}

/** A case that broke the rules is the one whose transcript is most wanted. */
function standingInWords(events: readonly RecordedEvent[]): string {
  try {
    const c = foldCase(events);
    return c ? OUTCOME_NAMES[outcomeOf(c)] : 'No question is recorded';
  } catch (error) {
    if (error instanceof IllegalTransition) return `Its events break the rules. ${error.message}`;
    throw error;
  }
}
