import { excerpt } from '../draft/spans.js';

const ABBREVIATION = /\b(?:mr|mrs|ms|dr|rs|no|p|pp|para|sec|reg|ltd|pvt|co|inc|vs|etc|e\.g|i\.e|[a-z]\.[a-z])\.$/i;

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  for (const line of text.split('\n')) {
    let open = '';
    for (const piece of line.split(/(?<=[.?!।])\s+/)) {
      open = `${open} ${piece}`;
      if (ABBREVIATION.test(piece.slice(-8))) continue;
      sentences.push(open);
      open = '';
    }
    sentences.push(open);
  }
  return sentences.map((sentence) => sentence.trim()).filter(Boolean);
}

const SECOND_QUESTION =
  / (?:and|but|so|also) (?=(?:is|are|am|does|do|can|could|may|should|would|will) (?:i|we|it|this|that)\b)/i;
const WINDOW_WORDS = 20;
const RUN_ON_WORDS = 36;

/** The parts of a message that are also judged alone, so that what surrounds them cannot drown them. */
export function stretchesOf(message: string): string[] {
  const sentences = sentencesOf(message);
  const pairs = sentences.length > 2 ? sentences.slice(1).map((next, index) => `${sentences[index]} ${next}`) : [];
  const clauses = sentences.flatMap((sentence) => sentence.split(SECOND_QUESTION).slice(1));
  const alone = sentences.length > 1 ? sentences : [];
  return [...new Set([...alone, ...pairs, ...clauses, ...sentences.flatMap(windowsOf)])];
}

/** Someone who types no full stops gets overlapping windows instead. */
function windowsOf(sentence: string): string[] {
  const words = sentence.split(/\s+/);
  if (words.length <= RUN_ON_WORDS) return [];
  const windows: string[] = [];
  for (let start = 0; start + WINDOW_WORDS / 2 < words.length; start += WINDOW_WORDS / 4) {
    windows.push(words.slice(start, start + WINDOW_WORDS).join(' '));
  }
  return windows;
}

/** Words to show an officer, on one line. */
export function quoted(text: string, longest = 160): string {
  return `“${excerpt(text, longest)}”`;
}
