import { referencesIn } from '../../ledger/body.js';
import type { Link } from '../../ledger/chain.js';
import type { EventReader, StoredLink } from '../../ledger/reader.js';
import { isFiltered, isWithin } from '../filter.js';
import type { SignedFolder } from '../signed-folder.js';
import { EVENTS_FILE, TEXTS_FILE } from './manifest.js';
import type { Selection } from './selection.js';

/** Events about the system as a whole. They hold no case's text, so every export shows them. */
const ALWAYS_SHOWN = /^(bot|policy|pause|document|checkpoint|ledger|backup)\./;

/** Writes every header, the bodies that the selection discloses, and the texts that those name. */
export function writeEvents(folder: SignedFolder, snapshot: EventReader, selection: Selection): void {
  const filtered = isFiltered(selection.filter);
  const idOf = snapshot.db.prepare<[string], number>('SELECT id FROM texts WHERE hash = ?').pluck();
  const named = new Set<number | undefined>();

  const events = folder.create(EVENTS_FILE);
  for (const link of snapshot.links()) {
    const shown = !filtered || isShown(link, selection);
    events.write(`{"header":${link.headerText},"hash":"${link.hash}","body":`);
    events.write(shown ? link.body : 'null');
    events.write('}\n');
    if (!filtered || !shown) continue;
    for (const hash of referencesIn(link.body)) if (!selection.withheldTexts.has(hash)) named.add(idOf.get(hash));
  }

  const texts = folder.create(TEXTS_FILE);
  const stored = snapshot.db.prepare<[], { id: number; hash: string; text: string }>('SELECT * FROM texts ORDER BY id');
  for (const { id, hash, text } of stored.iterate()) {
    if (!filtered || named.has(id)) texts.write(`${JSON.stringify({ hash, text })}\n`);
  }
}

function isShown({ caseId, header }: StoredLink, { lastEvents, period }: Selection): boolean {
  if (caseId !== null) return lastEvents.has(caseId);
  if (header.type === 'action.refused' || header.type === 'export.made') return isWithin(period, header.at);
  return ALWAYS_SHOWN.test(header.type);
}

const LINE_START =
  /^\{"header":(\{"at":"([\d:.TZ-]+)","bodyHash":"(\w{64})","caseTag":(?:null|"(\w{32})"),"prev":"(\w{64})","seq":(\d{1,15}),"type":"([\w.]+)"\}),"hash":"(\w{64})","body":/;
const LONGEST_START = 512;
const CLOSING_BRACE = 0x7d;

/** Cuts a line into the very bytes that were hashed. Null if it is not laid out as an event. */
export function parseEventLine(line: Buffer): Link | null {
  const match = LINE_START.exec(line.toString('latin1', 0, LONGEST_START));
  if (!match || line[line.length - 1] !== CLOSING_BRACE) return null;
  const [start, headerText = '', at = '', bodyHash = '', caseTag = null, prev = '', seq, type = '', hash = ''] = match;
  const body = line.subarray(start.length, -1);
  const withheld = body.length === 4 && body.toString() === 'null';
  return {
    header: { seq: Number(seq), at, type, caseTag, bodyHash, prev },
    headerText,
    hash,
    body: withheld ? null : body,
  };
}
