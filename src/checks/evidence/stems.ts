import { wordsOf } from '../draft/spans.js';

const COMMON = new Set(
  (
    'about above according after also and any are because been before being below between both but can could does ' +
    'document documents each every for from had has have here into its least may more most must need needs not only ' +
    'other our over page per said same says shall should states such than that the their them then there these they ' +
    'this those under until upon was were what when where which while who will with within would yes you your'
  ).split(' '),
);
const STEM_LENGTH = 5;

/** The words that carry a text's subject, cut short so that "report" meets "reporting". */
export function stemsOf(text: string): Set<string> {
  const words = [...new Set(wordsOf(text))].filter((word) => word.length > 2 && !COMMON.has(word) && !/^\d/.test(word));
  return new Set(words.map((word) => word.replace(/s$/, '').slice(0, STEM_LENGTH)));
}
