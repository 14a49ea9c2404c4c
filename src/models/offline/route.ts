import { arithmetic } from './arithmetic.js';
import { listing, pageRequest } from './documents.js';
import { lookUp } from './look-up.js';
import { ratio } from './ratio.js';
import type { Query, Script } from './script.js';
import { tableQuestion } from './table.js';

const THANKS =
  /^(?:(?:many )?thanks?(?: you)?|thx|cheers|ok(?:ay)?|great|perfect|got it|a lot|so much|very much|bye|\W)+$/i;
const GREETING =
  /^(?:hi|hello|hey|there|namaste|good (?:morning|afternoon|evening)|help|how are you|who are you|what (?:can|do) you do|\W)+$/i;

const ABILITIES = `I can quote the firm's documents, summarise a page, work out a sum or a ratio, and analyse a table. \
Ask me to list the documents to see what I have.`;

/** Each returns null when the question is not of its kind. The narrowest come first. */
const ROUTES = [listing, ratio, arithmetic, pageRequest, tableQuestion];

export function* route(query: Query): Script {
  if (GREETING.test(query.text)) return `Hello. ${ABILITIES}`;
  if (THANKS.test(query.text)) return 'You are welcome.';
  for (const attempt of ROUTES) {
    const answer = yield* attempt(query);
    if (answer !== null) return answer;
  }
  return yield* lookUp(query);
}
