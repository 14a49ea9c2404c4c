import { diffArrays } from 'diff';
import { termsOf } from '../cases/same-question.js';

/** A stretch of a question, and whether the other question lacks it. */
export interface Piece {
  text: string;
  differs: boolean;
}

/** A question in pieces that join to the whole. Words that stand in another order count as different. */
export function markDifferences(question: string, other: string): Piece[] {
  const terms = termsOf(question);
  const changes = diffArrays(termsOf(other), terms, { comparator: (a, b) => a.key === b.key });
  const pieces: Piece[] = [];
  let read = 0;
  for (const { added, value } of changes) {
    const [first, last] = [value[0], value.at(-1)];
    if (!added || !first || !last) continue;
    pieces.push({ text: question.slice(read, first.start), differs: false });
    pieces.push({ text: question.slice(first.start, last.end), differs: true });
    read = last.end;
  }
  return [...pieces, { text: question.slice(read), differs: false }].filter(({ text }) => text !== '');
}
