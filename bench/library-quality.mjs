// Retrieval on each labelled set, with and without embeddings.
// node bench/library-quality.mjs --cache DIR [--keyword-only] [SET ...]
// DIR keeps a home folder for each set: the first run reads and embeds it, which takes long for the filings.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeRetrievalScore, scoreRetrieval } from '../dist/eval/retrieval.js';
import { data, localEmbedder, questionsOf, withLibrary } from './library/support.mjs';

const { values, positionals } = parseArgs({
  options: { cache: { type: 'string' }, 'keyword-only': { type: 'boolean' } },
  allowPositionals: true,
});
if (!values.cache) throw new Error('Give --cache DIR.');
const embedders = values['keyword-only'] ? [null] : [null, await localEmbedder()];

for (const set of positionals.length > 0 ? positionals : ['regulators', 'filings', 'rulebooks']) {
  for (const embedder of embedders) {
    await withLibrary(join(values.cache, set), embedder, async (library) => {
      await library.sync(data(set));
      await library.embedPending();
      const score = await scoreRetrieval(questionsOf(set), library.shelf());
      console.log(`\n${set}, ${embedder?.id ?? 'keyword only'}\n${describeRetrievalScore(score)}`);
    });
  }
}
