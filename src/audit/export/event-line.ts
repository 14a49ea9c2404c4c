import { z } from 'zod';
import { ERASED } from '../../domain/fields.js';
import { referencesIn } from '../../ledger/body.js';
import type { Link, TextState } from '../../ledger/chain.js';
import { commitmentTo } from '../../ledger/texts.js';
import { parseJson } from '../signed-folder.js';

// A line of events.jsonl holds the body with its short texts filled in, so that it can be read as it stands. Its
// seals say where those texts are, so that a verifier can put the references back and have the bytes that were hashed.

/** What stands for a text that may quote a case outside the filter. */
export const WITHHELD = '[withheld]';

const PLACEHOLDERS = { erased: JSON.stringify(ERASED), withheld: JSON.stringify(WITHHELD) };

/** The first byte and the one after the last; then the text's salt, or why it is not there and its hash. */
const seals = z.array(
  z.union([
    z.tuple([z.int(), z.int(), z.string().regex(/^[0-9a-f]{32}$/)]),
    z.tuple([z.int(), z.int(), z.enum(['erased', 'withheld']), z.string()]),
  ]),
);
type Seal = z.infer<typeof seals>[number];

export type ShownText = { text: string; salt: string } | keyof typeof PLACEHOLDERS;

/** The line, in pieces. A text that the ledger has lost keeps its reference, and so fails verification. */
export function eventLine({ headerText, hash, body }: Link, find: (hash: string) => ShownText | undefined): Buffer[] {
  const pieces: Buffer[] = [];
  const sealed: Seal[] = [];
  let [read, written] = [0, 0];
  for (const reference of body ? referencesIn(body) : []) {
    const shown = reference.kind === '$value' ? find(reference.hash) : undefined;
    if (!body || shown === undefined) continue;
    const text = Buffer.from(typeof shown === 'string' ? PLACEHOLDERS[shown] : shown.text);
    const start = written + reference.start - read;
    pieces.push(body.subarray(read, reference.start), text);
    [read, written] = [reference.end, start + text.length];
    sealed.push(typeof shown === 'string' ? [start, written, shown, reference.hash] : [start, written, shown.salt]);
  }
  const opening = `{"header":${headerText},"hash":"${hash}",${sealed.length > 0 ? `"seals":${JSON.stringify(sealed)},` : ''}`;
  return [Buffer.from(`${opening}"body":`), ...pieces, body?.subarray(read) ?? Buffer.from('null'), Buffer.from('}\n')];
}

export interface EventLine extends Omit<Link, 'body'> {
  /** Null when withheld. */
  readable: Buffer | null;
  /** As JSON. */
  seals: string;
}

const LINE_START =
  /^\{"header":(\{"at":"([\d:.TZ-]+)","bodyHash":"(\w{64})","caseTag":(?:null|"(\w{32})"),"prev":"(\w{64})","seq":(\d{1,15}),"type":"([\w.]+)"\}),"hash":"(\w{64})",(?:"seals":(\[[[\]\w",]+\]),)?"body":$/;
const BODY_KEY = '"body":';
const CLOSING_BRACE = 0x7d;

/** Cuts a line into its parts, byte for byte. Null if it is not laid out as an event. */
export function parseEventLine(line: Buffer): EventLine | null {
  const match = LINE_START.exec(line.toString('latin1', 0, line.indexOf(BODY_KEY) + BODY_KEY.length));
  if (!match || line[line.length - 1] !== CLOSING_BRACE) return null;
  const [start, headerText = '', at = '', bodyHash = '', caseTag = null, prev = '', seq, type = '', hash = ''] = match;
  const body = line.subarray(start.length, -1);
  const withheld = body.length === 4 && body.toString() === 'null';
  return {
    header: { seq: Number(seq), at, type, caseTag, bodyHash, prev },
    headerText,
    hash,
    readable: withheld ? null : body,
    seals: match[9] ?? '[]',
  };
}

/** These hold what was asked and decided, which quotes nobody. */
const NEVER_WITHHELD = new Set(['case.asked', 'vote.cast', 'case.released']);

/** The event with its body as it was hashed, and what the line shows of each text that it took out again. */
export function linkOf(line: EventLine, withheld: ReadonlySet<string>): Link & { texts: Map<string, TextState> } {
  const { readable, header } = line;
  const texts = new Map<string, TextState>();
  const sealed = line.seals === '[]' ? [] : seals.safeParse(parseJson(line.seals)).data;
  // Seals that cannot be applied leave a body that matches no hash.
  const broken = { ...line, body: Buffer.alloc(0), texts };
  if (!sealed) return broken;
  if (!readable || sealed.length === 0) return sealed.length > 0 ? broken : { ...line, body: readable, texts };

  const pieces: Buffer[] = [];
  let read = 0;
  for (const [start, end, how, named] of sealed) {
    if (start < read || end <= start) return broken;
    const text = readable.subarray(start, end);
    const hash = named ?? commitmentTo(text, how);
    if (named !== undefined && text.toString() !== PLACEHOLDERS[how as keyof typeof PLACEHOLDERS]) return broken;
    if (how === 'withheld' && (!withheld.has(hash) || NEVER_WITHHELD.has(header.type))) return broken;
    texts.set(hash, how === 'erased' ? 'erased' : (texts.get(hash) ?? 'present'));
    pieces.push(readable.subarray(read, start), Buffer.from(`{"$value":"${hash}"}`));
    read = end;
  }
  return { ...line, body: Buffer.concat([...pieces, readable.subarray(read)]), texts };
}
