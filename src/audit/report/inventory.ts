import { type DocumentInfo, statusNote } from '../../domain/documents.js';
import type { RecordedEvent } from '../../domain/events.js';
import { sha256 } from '../../domain/hash.js';
import type { EventReader } from '../../ledger/reader.js';
import { citedIn } from '../citations.js';
import { isWithin, type Period } from '../filter.js';
import type { LocalTime } from '../local-time.js';
import { count } from './figures.js';
import { type Content, type Html, html, shortHash, table } from './html.js';
import { entryOf } from './tally.js';

/** A thing in use, with the cells that name it. */
interface Use {
  names: Content[];
  first: string;
  last: string;
  times: number;
}

interface Shelved {
  document: DocumentInfo;
  from: string;
  until: string | null;
}

/** Past this many, the documents that no answer cited are folded away. */
const UNFOLDED_DOCUMENTS = 30;

/** The models, prompts, policies, software and documents in use within the period, and when. */
export class Inventory {
  readonly #models = new Map<string, Use>();
  readonly #prompts = new Map<string, Use>();
  readonly #policies = new Map<string, Use>();
  readonly #citations = new Map<string, number>();

  constructor(
    private readonly period: Period,
    private readonly time: LocalTime,
  ) {}

  add(caseEvents: readonly RecordedEvent[]): void {
    const events = caseEvents.filter(({ at }) => isWithin(this.period, at));
    for (const event of events) {
      if (event.type === 'model.called') this.#addModelCall(event);
      if (event.type === 'case.started')
        note(this.#policies, event.data.policy, [shortHash(event.data.policy)], event.at);
    }
    for (const version of new Set(citedIn(events).map((passage) => passage.sha256))) {
      this.#citations.set(version, (this.#citations.get(version) ?? 0) + 1);
    }
  }

  #addModelCall({ at, data }: RecordedEvent<'model.called'>): void {
    const names = [`${data.provider}/${data.requestedModel}`, data.reportedModel ?? 'not stated', data.purpose];
    note(this.#models, names.join('\n'), names, at);
    // The prompt ends with the day's date, which does not make it a new prompt.
    const version = sha256(data.system.replace(/^Today: .*$/m, '') + data.tools);
    const opening = `${data.system.slice(0, 50).toWellFormed()}…`;
    note(this.#prompts, version, [shortHash(version), data.purpose, opening], at);
  }

  render(snapshot: EventReader): Html {
    const uses = (headings: string[], times: string, found: Map<string, Use>): Html =>
      table(
        [...headings, 'First', 'Last', `#${times}`],
        [...found.values()].map(({ names, first, last, times }) => [
          ...names,
          this.#day(first),
          this.#day(last),
          count(times),
        ]),
      );
    return html`<h3>Models</h3>${uses(['Asked for', 'Answered as', 'Used for'], 'Calls', this.#models)}
      <h3>Prompts</h3>${uses(['Version', 'Used for', 'Begins'], 'Calls', this.#prompts)}
      <h3>Policies</h3>${uses(['Version'], 'Runs', this.#policies)}
      <h3>Software</h3>${uses(['Countersign', 'Embeddings', 'Screen layers skipped'], 'Starts', this.#software(snapshot))}
      <h3>Documents</h3>${this.#documents(snapshot)}`;
  }

  /** The last start before the period counts too, since that is what was running when it began. */
  #software(snapshot: EventReader): Map<string, Use> {
    const starts = snapshot.eventsAfter(0, ['bot.started']);
    const running = starts.findLast(({ at }) => at < (this.period.start ?? ''));
    const found = new Map<string, Use>();
    for (const { at, data } of starts.filter((start) => start === running || isWithin(this.period, start.at))) {
      const names = [data.version, data.embeddings, data.skipped.join('; ') || 'none'];
      note(found, names.join('\n'), names, at);
    }
    return found;
  }

  #documents(snapshot: EventReader): Html {
    const { start, end } = this.period;
    const cited = ({ document }: Shelved): number => this.#citations.get(document.sha256) ?? 0;
    const shelved = shelvedVersions(snapshot)
      .filter(({ from, until }) => (end === null || from < end) && (until === null || until >= (start ?? '')))
      .sort((a, b) => cited(b) - cited(a));
    const listOf = (versions: Shelved[]): Html =>
      table(
        ['Document', 'Version', 'Status', 'Added', 'Until', '#Cases citing'],
        versions.map((version) => [
          html`${version.document.title} <small>${version.document.doc}</small>`,
          shortHash(version.document.sha256),
          statusNote(version.document) ?? 'in force',
          this.#day(version.from),
          version.until ? this.#day(version.until) : 'now',
          count(cited(version)),
        ]),
      );
    if (shelved.length <= UNFOLDED_DOCUMENTS) return listOf(shelved);
    const uncited = shelved.filter((version) => cited(version) === 0);
    return html`${listOf(shelved.filter(cited))}
      <details><summary class="folded">${count(uncited.length)} more in the library, which no answer cited</summary>${listOf(uncited)}</details>`;
  }

  #day(at: string): Html {
    return html`<time title="${this.time(at)}">${this.time(at).slice(0, 10)}</time>`;
  }
}

function note(uses: Map<string, Use>, key: string, names: Content[], at: string): void {
  const use = entryOf(uses, key, () => ({ names, first: at, last: at, times: 0 }));
  use.times++;
  if (at < use.first) use.first = at;
  if (at > use.last) use.last = at;
}

/** Each stay of a version of a document in the library. */
function shelvedVersions(snapshot: EventReader): Shelved[] {
  const stays: Shelved[] = [];
  const current = new Map<string, Shelved[]>();
  const stayOf = (version: string, doc: string): Shelved | undefined => {
    const copies = current.get(version)?.filter(({ until }) => until === null);
    return copies?.find(({ document }) => document.doc === doc) ?? copies?.[0];
  };
  for (const event of snapshot.eventsAfter(0, ['document.added', 'document.updated', 'document.removed'])) {
    const { document } = event.data;
    if (event.type === 'document.updated') {
      const stay = stayOf(event.data.previous.sha256, event.data.previous.doc);
      if (stay) stay.document = document;
      continue;
    }
    const ended = stayOf(event.type === 'document.added' ? (event.data.replaces ?? '') : document.sha256, document.doc);
    if (ended) ended.until = event.at;
    if (event.type === 'document.removed') continue;
    const stay = { document, from: event.at, until: null };
    stays.push(stay);
    entryOf(current, document.sha256, () => []).push(stay);
  }
  return stays;
}
