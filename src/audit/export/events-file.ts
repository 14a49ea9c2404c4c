import { ERASED } from '../../domain/fields.js';
import { referencesIn } from '../../ledger/body.js';
import type { EventReader, StoredLink } from '../../ledger/reader.js';
import { isFiltered, isWithin } from '../filter.js';
import type { SignedFolder } from '../signed-folder.js';
import { eventLine, type ShownText } from './event-line.js';
import { EVENTS_FILE, TEXTS_FILE } from './manifest.js';
import type { Selection } from './selection.js';

/** Events about the system as a whole. They hold no case's text, so every export shows them. */
const ALWAYS_SHOWN =
  /^(bot|policy|pause|document|link|removal|checkpoint|ledger|backup|format|approvers|controls|loss|retention|question|officer)\./;

interface TextRow {
  id: number;
  text: string;
  salt: string | null;
  erased: number;
}

/** Writes every header, the bodies that the selection discloses, and the texts that those name. */
export function writeEvents(folder: SignedFolder, snapshot: EventReader, selection: Selection): void {
  const { withheldTexts, redactedBodies } = selection;
  const filtered = isFiltered(selection.filter);
  const rowOf = snapshot.db.prepare<[string], TextRow>('SELECT id, text, salt, erased FROM texts WHERE hash = ?');
  const idOf = snapshot.db.prepare<[string], number>('SELECT id FROM texts WHERE hash = ?').pluck();
  const find = (hash: string): ShownText | undefined => {
    if (withheldTexts.has(hash)) return 'withheld';
    const row = rowOf.get(hash);
    if (row?.erased) return 'erased';
    return row?.salt ? { text: row.text, salt: row.salt } : undefined;
  };

  const [events, texts] = [folder.create(EVENTS_FILE), folder.create(TEXTS_FILE)];
  const written = new Set<number>();
  const writeText = (hash: string): void => {
    const id = idOf.get(hash);
    const row = id !== undefined && !written.has(id) && !withheldTexts.has(hash) && rowOf.get(hash);
    if (!row) return;
    written.add(row.id);
    const shown = row.erased ? { text: ERASED, erased: true } : { text: row.text, salt: row.salt ?? undefined };
    texts.write(`${JSON.stringify({ hash, ...shown })}\n`);
  };

  for (const link of snapshot.links(selection.slice ?? undefined)) {
    const shown = !filtered || isShown(link, selection);
    const body = shown ? (redactedBodies.get(link.header.seq) ?? link.body) : null;
    for (const piece of eventLine({ ...link, body }, find)) events.write(piece);
    for (const { kind, hash } of body ? referencesIn(body) : []) if (kind === '$text') writeText(hash);
  }
}

function isShown({ caseId, header, body }: StoredLink, { lastEvents, period, erasuresShown }: Selection): boolean {
  if (caseId !== null) return lastEvents.has(caseId) || (header.type === 'case.erased' && erasuresShown.has(caseId));
  // What another examiner searched for is some other customer's name.
  if (header.type === 'export.made' && body.includes('"about":')) return false;
  if (header.type === 'action.refused' || header.type === 'export.made') return isWithin(period, header.at);
  return ALWAYS_SHOWN.test(header.type);
}
