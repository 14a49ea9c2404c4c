import { foldCase } from '../cases/transition.js';
import type { RecordedEvent } from '../domain/events.js';
import type { LocalTime } from './local-time.js';
import { STANDINGS, standingOf } from './outcome.js';
import { storyOf } from './story.js';

/** A case as plain text. Recorded words are set behind a bar, so that none can pass for an event of their own. */
export function transcriptOf(events: readonly RecordedEvent[], time: LocalTime): string {
  const c = foldCase(events);
  const entries = storyOf(events, time).map(({ seq, time, who, title, text, notes }) => {
    const heading = [time, `event ${seq}`, who, title].filter(Boolean).join(' · ').replace(/\s+/g, ' ');
    const lines = [
      heading,
      text === '' ? null : text.replace(/^/gm, '  | '),
      ...notes.map((note) => note.replace(/^/gm, '  ')),
    ];
    return lines.filter(Boolean).join('\n');
  });
  return [c && `Case ${c.id}: ${STANDINGS[standingOf(c)]}`, ...entries].filter(Boolean).join('\n\n');
}
