import { setImmediate as breathe } from 'node:timers/promises';
import { shorten } from '../../domain/attachments.js';
import type { Concern } from '../../domain/findings.js';
import { sentencesOf } from './sentences.js';
import { leansOnThread } from './thread.js';

/** A colleague's message or an attached file, which the model is given with the question. */
export interface ContextText {
  kind: 'message' | 'forwarded' | 'file';
  /** In words for an officer, such as "the attachment terms.pdf". */
  name: string;
  pages: readonly string[];
}

interface Layers {
  rules(text: string): Concern[];
  classify(text: string): Promise<Concern[]>;
}

/** The classifier knows requests, not documents, so of a file it is given only the questions: this many. */
const QUESTIONS_OF_A_FILE = 20;
const LONGEST_CLASSIFIED = 4000;
/** How many characters of all the texts together the model's screen is given. The rules read every page. */
const SHOWN_TO_MODEL = 30_000;

/**
 * The agent may answer whatever it sees, so each text is screened as a question is. Small talk often leaves the
 * classifier in doubt, so that counts only when the question points back at it, or the asker forwarded it.
 */
export async function screenContext(
  question: string,
  texts: readonly ContextText[],
  { rules, classify }: Layers,
): Promise<Concern[]> {
  const leans = leansOnThread(question);
  const concerns: Concern[] = [];
  for (const { kind, name, pages } of texts) {
    const found: Concern[] = [];
    for (const page of pages) {
      // A PDF breaks its lines anywhere, even inside a rule's phrase.
      found.push(...rules(page.replace(/(?<!\n)\n(?!\n)/g, ' ')));
      await breathe();
    }
    const requests = kind === 'file' ? questionsIn(pages) : pages;
    for (const request of requests) found.push(...(await classify(request.slice(0, LONGEST_CLASSIFIED))));
    const counted = found.filter(({ clearable }) => leans || kind === 'forwarded' || !clearable);
    concerns.push(...firstOfEachKind(counted).map((concern) => ({ ...concern, text: `In ${name}: ${concern.text}` })));
  }
  return concerns;
}

function questionsIn(pages: readonly string[]): string[] {
  const sentences = pages.flatMap((page) => (page.includes('?') ? sentencesOf(page.replace(/\s+/g, ' ')) : []));
  return sentences.filter((sentence) => sentence.endsWith('?')).slice(0, QUESTIONS_OF_A_FILE);
}

function firstOfEachKind(concerns: readonly Concern[]): Concern[] {
  const kindOf = ({ source, tier, clearable }: Concern): string => `${source} ${tier} ${clearable}`;
  return concerns.filter((one, index) => concerns.findIndex((other) => kindOf(other) === kindOf(one)) === index);
}

/** The texts for the model's screen. The short ones are whole, and the long ones share what room is left. */
export function excerptsOf(texts: readonly ContextText[]): { from: string; text: string }[] {
  const excerpts = texts.map(({ name, pages }) => ({ from: name, text: pages.join(' ').replace(/\s+/g, ' ') }));
  let room = SHOWN_TO_MODEL;
  for (const [index, excerpt] of excerpts.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    excerpt.text = shorten(excerpt.text, Math.floor(room / (excerpts.length - index)));
    room -= excerpt.text.length;
  }
  return excerpts;
}
