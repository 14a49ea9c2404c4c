import { type Excerpt, excerptsOf, sentencesOf } from './excerpts.js';

const MAX_POINTS = 6;
const PARAGRAPH_NUMBER = /^\(?(?:\d+(?:\.\d+)*|[a-z]|[ivx]+)[.)]? (?=\p{Lu})/u;
const RULE = /\b(?:must|shall|never|only|required?|responsible|within|at least|may not)\b/i;

/** A summary made of the page's own sentences, one a line: each section's strongest first, then shown in page order. */
export function keyPoints(page: string): string {
  const excerpts = excerptsOf(page);
  const prose = excerpts.filter((excerpt) => !excerpt.isRow);
  const points = (prose.length > 0 ? prose : excerpts).map((excerpt, place) => ({ ...pointOf(excerpt), place }));
  const byStrength = points.toSorted((a, b) => b.strength - a.strength);
  const leading = byStrength.filter((point) => byStrength.find((other) => other.heading === point.heading) === point);
  const chosen = [...new Set([...leading.filter((point) => point.strength > 0), ...byStrength])].slice(0, MAX_POINTS);
  const lines = chosen.sort((a, b) => a.place - b.place).map((point) => point.text);
  return lines.length > 0 ? lines.join('\n') : page.replace(/\s+/g, ' ').slice(0, 400).trim();
}

function pointOf({ text, heading }: Excerpt): { text: string; heading: string; strength: number } {
  const [sentence = text] = sentencesOf(text.replace(PARAGRAPH_NUMBER, ''));
  const signs = [
    RULE.test(sentence),
    /\d/.test(sentence),
    PARAGRAPH_NUMBER.test(text),
    /^\p{Lu}.{50,}\.$/u.test(sentence),
  ];
  return { text: sentence, heading, strength: signs.filter(Boolean).length };
}
