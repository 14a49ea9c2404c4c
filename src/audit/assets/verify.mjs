// Verifies a Countersign export in format 1 or 2, with Node's standard library alone. FORMAT.md gives the rules.
import { createHash, createHmac, createPublicKey, verify } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const USAGE = 'node verify.mjs FOLDER [--key KEY_OR_FILE] [--checkpoint CHECKPOINT_OR_FILE]...';
const ERASED = '[erased]';
const WITHHELD = '[withheld]';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const commitment = (text, salt) => (salt ? createHmac('sha256', salt).update(text).digest('hex') : sha256(text));
const tagOf = (caseId) => sha256(caseId).slice(0, 32);

/** The command is wrong, which says nothing about the export. */
class UsageError extends Error {}

function insist(condition, problem) {
  if (!condition) throw new Error(problem);
}

function isSigned(publicKey, message, signature) {
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return /^[0-9a-f]{128}$/.test(signature) && verify(null, Buffer.from(message), key, Buffer.from(signature, 'hex'));
}

function parse(json, problem) {
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(problem);
  }
}

// What the auditor got elsewhere

function readArguments() {
  const options = { key: { type: 'string' }, checkpoint: { type: 'string', multiple: true, default: [] } };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const folder = positionals[0] ?? '.';
    insist(existsSync(folder), `There is no folder ${folder}.`);
    insist(statSync(folder).isDirectory(), `${folder} is a file. Unzip the export and name its folder.`);
    const checkpoints = values.checkpoint.flatMap((value) => readCheckpoints(textOrFile(value), '--checkpoint'));
    return { folder, key: values.key === undefined ? null : readKey(textOrFile(values.key)), checkpoints };
  } catch (error) {
    throw new UsageError(`${error.message}\nUsage: ${USAGE}`);
  }
}

/** Keys and checkpoints are ASCII, so a file that Windows saved as UTF-16 reads the same without its zero bytes. */
function textOrFile(value) {
  if (!existsSync(value) || statSync(value).isDirectory()) return value;
  return readFileSync(value, 'latin1').replace(/[^ -~\n]/g, '');
}

function readKey(text) {
  const hex = text.replace(/[\s`"']/g, '').toLowerCase();
  if (/^[0-9a-f]{64}$/.test(hex)) return hex;
  const der = Buffer.from(/-BEGIN PUBLIC KEY-+([^-]+)-/.exec(text)?.[1] ?? '', 'base64');
  insist(der.length === 44, '--key: give 64 hex digits, a public key in PEM form, or a file of either that exists.');
  return der.toString('hex', 12);
}

function readCheckpoints(text, source) {
  const tokens = [...text.replace(/\s/g, '').matchAll(/(cs1-(\d+)-\w{16}-(\w{64})-(\w{64}))-(\w{128})/g)];
  const whole = tokens.length > 0 && tokens.length >= text.split('cs1-').length - 1;
  insist(whole, `${source} is neither a whole line that starts with cs1- nor a file of such lines that exists.`);
  return tokens.map(([, statement, seq, hash, key, signature]) => {
    insist(isSigned(key, statement, signature), `${source} does not match its signature.`);
    return { seq: Number(seq), hash, key };
  });
}

// The files

function pathOf(folder, name) {
  insist(existsSync(join(folder, name)), `${name} is missing from the export.`);
  return join(folder, name);
}

/** Each line as Latin-1, which has one character for each byte. */
async function* lines(folder, name) {
  let rest = '';
  for await (const chunk of createReadStream(pathOf(folder, name), 'latin1')) {
    const parts = chunk.split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop();
    yield* parts;
  }
  if (rest) yield rest;
}

const bytesOf = (latin1) => Buffer.from(latin1, 'latin1');

function readManifest({ folder, key, checkpoints }) {
  const bytes = readFileSync(pathOf(folder, 'manifest.json'));
  const manifest = parse(bytes, 'manifest.json cannot be read.');
  const signature = readFileSync(pathOf(folder, 'manifest.sig'), 'utf8').replace(/\n$/, '');
  insist([1, 2].includes(manifest.format) && manifest.kind === 'export', 'This is not an export in format 1 or 2.');
  insist(isSigned(manifest.publicKey, bytes, signature), 'manifest.json does not match its signature.');
  const keys = key ? [key] : checkpoints.map((checkpoint) => checkpoint.key);
  insist(
    keys.length === 0 || keys.includes(manifest.publicKey),
    `It was signed with another key: ${manifest.publicKey}`,
  );
  insist(manifest.problems.length === 0, `The ledger had faults when it was exported: ${manifest.problems[0]}`);
  const filtered = Object.keys(manifest.filter).some((field) => field !== 'timeZone');
  const [withheldTexts, withheldEvents] = [new Set(manifest.withheldTexts), new Set(manifest.withheldEvents)];
  insist(
    filtered || (!manifest.slice && withheldTexts.size + withheldEvents.size === 0),
    'Text is withheld, though there is no filter.',
  );
  return { ...manifest, filtered, withheldTexts, withheldEvents };
}

/** By hash, whether each text is erased. */
async function readTexts(folder, manifest) {
  const texts = new Map([...manifest.withheldTexts].map((hash) => [hash, false]));
  for await (const line of lines(folder, 'texts.jsonl')) {
    const { hash, text, salt, erased } = parse(bytesOf(line), 'A line of texts.jsonl was changed.');
    insist(erased ? text === ERASED : commitment(text, salt) === hash, `The text ${hash} was changed.`);
    texts.set(hash, erased === true);
  }
  return texts;
}

// The chain

const LINE = /^\{"header":(\{.*?\}),"hash":"(\w{64})",(?:"seals":(\[[[\]\w",]+\]),)?"body":(.*)\}$/s;

/** Puts each sealed text's reference back, which gives the body as it was hashed. */
function sealedBody({ seq, type }, body, seals, manifest) {
  const texts = new Map();
  let [sealed, read] = ['', 0];
  for (const [start, end, how, named] of seals) {
    const text = body.slice(start, end);
    const mayWithhold = manifest.withheldTexts.has(named) && !/^(case\.asked|vote\.cast|case\.released)$/.test(type);
    const placeholder = how === 'erased' ? ERASED : how === 'withheld' && mayWithhold && WITHHELD;
    const sound = named ? placeholder && text === `"${placeholder}"` : /^[0-9a-f]{32}$/.test(how);
    insist(sound && read <= start && start < end, `Event ${seq} was changed.`);
    const hash = named ?? commitment(bytesOf(text), how);
    texts.set(hash, how === 'erased' || texts.get(hash) === true);
    sealed += `${body.slice(read, start)}{"$value":"${hash}"}`;
    read = end;
  }
  return { sealed: sealed + body.slice(read), texts };
}

/** Events that have lost text, until an erasure accounts for it. */
class Losses {
  #events = new Map();
  #byCase = new Map();

  add({ seq, caseTag }, redactedHash = null) {
    this.#events.set(seq, redactedHash);
    this.#byCase.set(caseTag, [...(this.#byCase.get(caseTag) ?? []), seq]);
  }

  explain({ caseTag }, { quotedIn, redacted }) {
    const explained = [...(this.#byCase.get(caseTag) ?? []), ...quotedIn].map((seq) => [seq, null]);
    for (const [seq, hash] of [...explained, ...Object.entries(redacted)]) {
      if (this.#events.get(Number(seq)) === hash) this.#events.delete(Number(seq));
    }
  }

  insistNone() {
    const [seq] = this.#events.keys();
    insist(!seq, `Event ${seq} was changed: text is gone from it, and no erasure on the record accounts for that.`);
  }
}

/** Yields each event whose body is shown, once its hashes hold. */
async function* checkedEvents({ folder, checkpoints }, manifest) {
  const bulkyTexts = await readTexts(folder, manifest);
  const listed = new Set(manifest.cases.map(({ id }) => tagOf(id)));
  const losses = new Losses();
  let head = manifest.slice?.after ?? { seq: 0, hash: '0'.repeat(64) };
  insist(
    checkpoints.every((c) => c.seq > head.seq || c.hash === head.hash),
    'The slice does not follow from the checkpoint: it is from before the slice, or from another chain.',
  );
  let inFormat2 = false;
  for await (const line of lines(folder, 'events.jsonl')) {
    const seq = head.seq + 1;
    const changed = `Event ${seq} was changed.`;
    const [, headerText, hash, seals = '[]', shown] = LINE.exec(line) ?? [];
    insist(headerText && sha256(bytesOf(headerText)) === hash, changed);
    const header = parse(headerText, changed);
    insist(header.seq === seq, `Event ${seq} is not in its place: an event was removed, inserted or reordered.`);
    insist(header.prev === head.hash, `Event ${seq} does not follow from the one before it.`);
    insist(
      checkpoints.every((c) => c.seq !== seq || c.hash === hash),
      `The chain up to event ${seq} was rebuilt.`,
    );

    const body = parse(bytesOf(shown), changed);
    const { sealed, texts } = sealedBody(header, shown, parse(seals, changed), manifest);
    if (body === null) {
      insist(manifest.filtered && !listed.has(header.caseTag), `The body of event ${seq} is missing.`);
    } else if (body.redacted) {
      insist(!inFormat2, changed);
      const mayWithhold = /^(model\.called|tool\.called|message\.delivered)$/.test(header.type);
      if (!mayWithhold || !manifest.withheldEvents.has(seq)) losses.add(header, sha256(bytesOf(sealed)));
    } else {
      insist(sha256(bytesOf(sealed)) === header.bodyHash, changed);
    }
    inFormat2 ||= header.type === 'format.changed' || body?.format === 2;
    for (const [, kind, text] of sealed.matchAll(/\{"\$(text|value)":"(\w{64})"\}/g)) {
      const erased = (kind === 'text' ? bulkyTexts : texts).get(text);
      insist(erased !== undefined, `A text of event ${seq} is missing.`);
      if (erased && !body.redacted) losses.add(header);
    }
    if (header.type === 'case.erased' && body && !body.redacted) losses.explain(header, body.data);
    if (header.type === 'checkpoint.signed') {
      const [signed] = readCheckpoints(body?.data.token ?? '', `The checkpoint in event ${seq}`);
      insist(signed.seq === head.seq && signed.hash === head.hash, `The chain before event ${seq} was rebuilt.`);
    }
    head = { seq, hash };
    if (body) yield { ...header, ...body };
  }
  insist(
    head.seq >= Math.max(manifest.head.seq, ...checkpoints.map((c) => c.seq)),
    `Event ${head.seq + 1} is missing.`,
  );
  insist(head.hash === manifest.head.hash, 'The chain does not end where the manifest says.');
  losses.insistNone();
}

// The case rules

const OPEN = 'queued running held';
const CLOSED = 'released rejected expired withdrawn declined failed retracted';

/** For each event of a case: the states that allow it, whom it must name, and the state that it leads to. */
const STEPS = {
  'case.attached': [`${OPEN} ${CLOSED}`, 'asker'],
  'case.declined': ['queued running', null, 'declined'],
  'case.started': ['queued', null, 'running'],
  'case.requeued': ['running', null, 'queued'],
  'draft.checked': ['running'],
  'case.held': ['running', null, 'held'],
  'hold.shown': ['held'],
  'hold.joined': ['held'],
  'hold.separated': ['held'],
  'hold.assigned': ['held', 'officer'],
  'hold.extended': ['held'],
  'hold.replied': ['held', 'asker'],
  'hold.tightened': ['held'],
  'hold.reminded': ['held'],
  'hold.escalated': ['held'],
  'hold.queried': ['held', 'officer'],
  'hold.answered': ['held', 'asker'],
  'hold.warned': ['held'],
  'hold.marked': ['held released expired withdrawn', 'officer'],
  'hold.unmarked': [`held ${CLOSED}`, 'officer'],
  'draft.edited': ['held', 'officer'],
  'vote.cast': ['held', 'officer'],
  'case.released': ['running held', null, 'released'],
  'case.rejected': ['held', 'anyone', 'rejected'],
  'case.expired': ['held', null, 'expired'],
  'case.withdrawn': [OPEN, null, 'withdrawn'],
  'case.failed': [OPEN, null, 'failed'],
  'case.retracted': ['released', 'officer', 'retracted'],
  'case.amended': [CLOSED, 'asker'],
  'case.flagged': ['released', 'officer'],
  'feedback.given': ['released', 'anyone'],
  'review.opened': ['released'],
  'review.closed': ['released retracted', 'officer'],
  'standing.used': ['running held'],
  'standing.proposed': ['released retracted', 'officer'],
  'standing.voted': ['released retracted', 'officer'],
  'standing.suspended': ['released retracted'],
  'standing.retired': ['released retracted', 'officer'],
  'erasure.requested': [`${OPEN} ${CLOSED}`, 'officer'],
  'erasure.voted': [`${OPEN} ${CLOSED}`, 'officer'],
  'erasure.finished': [CLOSED],
  'case.recovered': [`${OPEN} released`],
};

/** An erased hash stands for the hash of the erased text. */
const hashOf = (hash) => (hash === ERASED ? sha256(ERASED) : hash);
const names = (hash, c) => c.hash !== null && hashOf(hash) === c.hash;

function mayGoUnreviewed({ screening, evidence, concerns = [], clearances }) {
  const lifted = (concern) =>
    concern.clearable && concern.source === 'classifier' && clearances?.screen && clearances.reader;
  return screening.tier === null && evidence.findings.length === 0 && concerns.every(lifted);
}

/** The approvals that count after one more vote on a card, a standing answer or an erasure. Null after a rejection. */
function withVote(approvals, { data, actor }, must) {
  must(data.eligible.includes(actor.id), 'a vote by someone who was not eligible');
  must(data.decision === 'reject' || !approvals.includes(actor.id), 'a second approval');
  return data.decision === 'reject' ? null : [...approvals.filter((id) => data.eligible.includes(id)), actor.id];
}

const endStanding = (c) => Object.assign(c.standing, { inForce: null, proposed: null });

/** What else an event requires of its case, and what it changes there. */
const CHECKS = {
  'draft.checked'(c, { data }, must) {
    must(c.hash === null, 'a second draft');
    Object.assign(c, { hash: sha256(data.draft), clear: mayGoUnreviewed(data) });
  },
  'case.held'(c, { data }, must) {
    must(c.hash !== null, 'a hold with no draft');
    must(Number.isInteger(data.quorum) && data.quorum >= 1, 'a hold that needs no approval');
    Object.assign(c, { quorum: data.quorum, delivery: data.delivery, shares: Boolean(data.card) });
  },
  'hold.tightened'(c, { data }, must) {
    const asPrivate = data.delivery === 'private' || c.delivery === 'thread';
    must(Number.isInteger(data.quorum) && data.quorum >= c.quorum && asPrivate, 'a hold made less strict');
    Object.assign(c, { quorum: data.quorum, delivery: data.delivery });
  },
  'hold.queried'(c, _, must) {
    must(!c.awaitsReply, 'a second open question');
    c.awaitsReply = true;
  },
  'hold.answered'(c, _, must) {
    must(c.awaitsReply, 'a reply to no question');
    c.awaitsReply = false;
  },
  'hold.marked'(c, _, must) {
    must(c.quorum && !c.marked, 'a mark on a case that is marked or was never held');
    c.marked = true;
  },
  'hold.unmarked'(c, _, must) {
    must(c.marked, 'an undoing of no mark');
    c.marked = false;
  },
  'draft.edited'(c, { data }, must) {
    must(names(data.replaces, c), 'an edit of an outdated text');
    Object.assign(c, { hash: sha256(data.text), edited: true, isStanding: false, approvals: [] });
  },
  'vote.cast'(c, event, must) {
    const approvals = withVote(c.approvals, event, must);
    must(names(event.data.textHash, c), 'a vote on another text');
    must(c.origin === 'slack', 'a vote on a terminal case');
    if (approvals) c.approvals = approvals;
    else c.rejectedBy = event.actor.id;
  },
  'hold.joined'(c, { data }, must) {
    must(c.shares && c.approvals.length === 0, 'a draft replaced on its own card');
    c.hash = sha256(data.draft);
  },
  'hold.replied'(c, _, must) {
    must(c.awaitsReply !== undefined, 'a reply to no question');
    Object.assign(c, { awaitsReply: false, approvals: [] });
  },
  'case.withdrawn'(c, { actor }, must) {
    must(!actor || actor.id === c.asker, 'case.withdrawn by someone other than the asker');
  },
  'case.retracted': endStanding,
  'standing.suspended': endStanding,
  'standing.retired': endStanding,
  'standing.proposed'(c, { data }, must) {
    must(c.quorum && !c.erased, 'a standing answer from a case that was not approved');
    must(c.delivery !== 'private' && data.quorum >= c.quorum, 'a standing answer on weaker terms than its case');
    must(sha256(data.text) === hashOf(data.textHash), 'a text that is not the standing answer’s');
    c.standing.proposed = { ...data, approvals: [] };
  },
  'standing.voted'({ standing }, event, must) {
    const terms = standing.proposed;
    must(terms?.version === event.data.version, 'a vote on terms that are not proposed');
    must(terms.textHash === event.data.textHash, 'a vote on another text');
    must(!terms.interested.includes(event.actor.id), 'a vote by the asker');
    terms.approvals = withVote(terms.approvals, event, must);
    if (terms.approvals?.length >= terms.quorum) standing.inForce = terms;
    if (!terms.approvals || standing.inForce === terms) standing.proposed = null;
  },
  'standing.used'(c, { data }, must, standingOf) {
    must(sha256(data.text) === hashOf(data.textHash), 'a text that is not the standing answer’s');
    must(c.state === 'held' || c.hash === null, 'a second draft');
    Object.assign(c, { hash: sha256(data.text), isStanding: true, edited: false, approvals: [] });
    const standing = standingOf(data.answer);
    if (!standing) return;
    const terms = standing.inForce;
    must(terms?.version === data.version, 'a use of a standing answer that is not in force');
    must(terms.approvals.join() === data.approvals.map(({ by }) => by.id).join(), 'a use that misnames its approvers');
    must(
      [data.textHash, ERASED].includes(terms.textHash) || data.textHash === ERASED,
      'a text that is not the standing answer’s',
    );
  },
  'erasure.requested'(c, { actor }, must) {
    must(!c.erased && !c.erasers, 'a second request to erase');
    c.erasers = [actor.id];
  },
  'erasure.voted'(c, event, must) {
    must(c.erasers && !c.erased, 'a vote on no request to erase');
    c.erasers = withVote(c.erasers, event, must);
  },
  'case.recovered'(c, { data }, must) {
    must(c.state !== 'released' || data.state === 'retracted', 'a second ending');
    c.state = data.state;
  },
  'case.released'(c, { data: { text, textHash, release } }, must) {
    must(names(sha256(text), c) && names(textHash, c), 'a release of another text');
    if (release === 'terminal') return must(c.origin === 'terminal', 'a terminal release of a Slack case');
    const needsNoVote = release === 'unreviewed' || (release === 'standing' && !c.quorum);
    must(needsNoVote ? !c.quorum : c.approvals.length >= c.quorum, 'a release without a quorum');
    if (release === 'unreviewed') must(c.clear, 'a release of a draft that must be held');
    else
      must(
        release === (c.isStanding ? 'standing' : c.edited ? 'edited' : 'approved'),
        'a release that misstates whether it was edited',
      );
  },
  'case.rejected'(c, { actor }, must) {
    must(c.rejectedBy === actor.id || c.origin === 'terminal', 'a rejection with no vote');
  },
  'review.opened'(c, { data }, must) {
    must(!c.reviews.has(data.review), 'a review opened twice');
    c.reviews.set(data.review, 'open');
  },
  'review.closed'(c, { data }, must) {
    must(c.reviews.get(data.review) === 'open', 'a verdict on no open review');
    c.reviews.set(data.review, 'closed');
  },
  'case.erased'(c, { data }, must) {
    must(!c.erased, 'a second erasure');
    const named = new Set(data.officers.map(({ id }) => id).filter((id) => id !== c.asker));
    must(data.cause !== 'officers' || c.erasers?.length >= 2, 'an erasure without two officers');
    must(data.cause !== 'resubmission' || named.size >= 2, 'an erasure without two officers');
    must(data.cause !== 'retention' || !OPEN.includes(c.state), 'an erasure of an open case for its age');
    endStanding(c);
    Object.assign(c, { erased: true, state: OPEN.includes(c.state) ? 'withdrawn' : c.state });
  },
};

/** Follows each listed case through its events. Only those with events still to come are remembered. */
class Cases {
  #lastEvents;
  #unfinished = new Map();
  #standing = new Map();
  #filtered;

  constructor(manifest) {
    this.#filtered = manifest.filtered;
    this.#lastEvents = new Map(manifest.cases.map(({ id, last }) => [id, last]));
  }

  add(event) {
    const { seq, case: id } = event;
    insist(event.caseTag === (id === null ? null : tagOf(id)), `Event ${seq} names two different cases.`);
    if (!this.#lastEvents.has(id)) return;
    const must = (condition, problem) => insist(condition, `Event ${seq} of case ${id}: Not allowed: ${problem}.`);
    // A filter may leave out the case that a standing answer was made from.
    const standingOf = (origin) => this.#standing.get(origin) ?? (this.#filtered ? null : {});
    const c = step(this.#unfinished.get(id), event, must, standingOf);
    if (event.type === 'standing.proposed') this.#standing.set(id, c.standing);
    this.#unfinished.set(id, c);
    if (seq === this.#lastEvents.get(id)) this.#unfinished.delete(id);
  }

  insistWhole() {
    const [id] = this.#unfinished.keys();
    insist(!id, `Case ${id} does not end where the manifest says.`);
  }
}

function step(c, event, must, standingOf) {
  const { type, actor, data } = event;
  must(!c === (type === 'case.asked'), c ? 'a second question' : `${type} came before its question`);
  if (!c)
    return {
      state: 'queued',
      asker: actor.id,
      origin: data.origin,
      hash: null,
      approvals: [],
      reviews: new Map(),
      standing: {},
    };
  const [states, by, next] = STEPS[type] ?? [];
  if (states) {
    must(states.split(' ').includes(c.state), `${type} on a case that is ${c.state}`);
    must(!by || actor, `${type} names nobody`);
    must(by !== 'asker' || actor.id === c.asker, `${type} by someone other than the asker`);
    must(by !== 'officer' || actor.id !== c.asker, `${type} by the asker`);
  }
  if (c.state === 'held' && (states || CHECKS[type])) {
    must(!c.rejectedBy || type === 'case.rejected', `${type} after a rejection`);
    must(c.approvals.length < c.quorum || type === 'case.released', `${type} after the last approval`);
  }
  CHECKS[type]?.(c, event, must, standingOf);
  return Object.assign(c, { state: next ?? c.state });
}

// The whole

async function checkFiles(folder, { files }) {
  for (const [name, expected] of Object.entries(files)) {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(pathOf(folder, name))) hash.update(chunk);
    insist(hash.digest('hex') === expected, `${name} was changed.`);
  }
  const exempt = /^manifest\.(json|sig)$|(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~lock\.)[^/]*)$/;
  for (const name of readdirSync(folder, { recursive: true }).map((path) => path.replaceAll('\\', '/'))) {
    insist(
      Object.hasOwn(files, name) || exempt.test(name) || statSync(join(folder, name)).isDirectory(),
      `${name} was added.`,
    );
  }
}

try {
  const given = readArguments();
  const manifest = readManifest(given);
  const cases = new Cases(manifest);
  let [erasures, unlawful] = [0, null];
  for await (const event of checkedEvents(given, manifest)) {
    // A fault in the chain comes first: what follows from a broken chain means nothing.
    try {
      if (!unlawful) cases.add(event);
    } catch (error) {
      unlawful =
        error instanceof TypeError ? new Error(`Event ${event.seq} is not a well-formed ${event.type}.`) : error;
    }
    if (event.type === 'case.erased') erasures++;
  }
  if (unlawful) throw unlawful;
  cases.insistWhole();
  await checkFiles(given.folder, manifest);
  console.log(
    `Verified: ${manifest.head.seq - (manifest.slice?.after.seq ?? 0)} events and ${manifest.cases.length} cases, signed with ${manifest.publicKey}`,
  );
  if (manifest.slice) {
    console.log(
      `It is a slice: it proves events ${manifest.slice.after.seq + 1} to ${manifest.head.seq}, and nothing before or after them.`,
    );
  }
  if (erasures > 0) console.log(`Erasures on the record: ${erasures}. They account for all the text that is gone.`);
  if (!given.key && given.checkpoints.length === 0) {
    console.log('To be sure who signed it, give --key or --checkpoint.');
  }
} catch (error) {
  if (error instanceof UsageError) console.error(error.message);
  else console.log(`FAILED: ${error.message}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
