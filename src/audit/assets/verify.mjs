// Verifies a Countersign export in format 1, with Node's standard library alone. FORMAT.md gives the rules.
//   node verify.mjs FOLDER [--key PUBLIC_KEY] [--checkpoint TOKEN]...
import { createHash, createPublicKey, verify } from 'node:crypto';
import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const options = { key: { type: 'string' }, checkpoint: { type: 'string', multiple: true, default: [] } };
const { values: given, positionals } = parseArgs({ options, allowPositionals: true });
const folder = positionals[0] ?? '.';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');

function insist(condition, problem) {
  if (!condition) throw new Error(problem);
}

function isSigned(publicKey, message, signature) {
  const x = Buffer.from(publicKey, 'hex').toString('base64url');
  const key = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
  return /^[0-9a-f]{128}$/.test(signature) && verify(null, Buffer.from(message), key, Buffer.from(signature, 'hex'));
}

function readCheckpoint(token) {
  const [prefix, seq, time, hash, key, signature] = token.replace(/[\s`]/g, '').split('-');
  const valid = signature && prefix === 'cs1' && isSigned(key, [prefix, seq, time, hash, key].join('-'), signature);
  insist(valid, `This checkpoint is incomplete or wrongly signed: ${token}`);
  return { seq: Number(seq), hash, key };
}

async function* lines(name) {
  let rest = '';
  for await (const chunk of createReadStream(join(folder, name), 'utf8')) {
    const parts = (rest + chunk).split('\n');
    rest = parts.pop();
    yield* parts;
  }
  if (rest) yield rest;
}

function readManifest(checkpoints) {
  const bytes = readFileSync(join(folder, 'manifest.json'));
  const manifest = JSON.parse(bytes);
  const signature = readFileSync(join(folder, 'manifest.sig'), 'utf8').replace(/\n$/, '');
  insist(manifest.format === 1 && manifest.kind === 'export', 'This is not an export in format 1.');
  insist(isSigned(manifest.publicKey, bytes, signature), 'manifest.json does not match its signature.');
  const keys = given.key === undefined ? checkpoints.map(({ key }) => key) : [given.key.trim().toLowerCase()];
  insist(
    keys.length === 0 || keys.includes(manifest.publicKey),
    `It was signed with another key: ${manifest.publicKey}`,
  );
  insist(manifest.problems.length === 0, `The ledger had faults when it was exported: ${manifest.problems[0]}`);
  return manifest;
}

async function readTexts(manifest) {
  const texts = new Set(manifest.withheldTexts);
  for await (const line of lines('texts.jsonl')) {
    const { hash, text } = JSON.parse(line);
    insist(sha256(text) === hash, `The text ${hash} was changed.`);
    texts.add(hash);
  }
  return texts;
}

async function checkChain(manifest, texts, checkpoints) {
  const listed = new Set(manifest.cases.map(({ id }) => sha256(id).slice(0, 32)));
  const filtered = Object.keys(manifest.filter).some((field) => field !== 'timeZone');
  let head = { seq: 0, hash: '0'.repeat(64) };
  for await (const line of lines('events.jsonl')) {
    const seq = head.seq + 1;
    const [, headerText, hash, body] = /^\{"header":(\{.*?\}),"hash":"(\w{64})","body":(.*)\}$/s.exec(line) ?? [];
    insist(headerText && sha256(headerText) === hash, `Event ${seq} was changed.`);
    const header = JSON.parse(headerText);
    insist(header.seq === seq, `Event ${seq} is not in its place: an event was removed, inserted or reordered.`);
    insist(header.prev === head.hash, `Event ${seq} does not follow from the one before it.`);
    if (body === 'null') insist(filtered && !listed.has(header.caseTag), `The body of event ${seq} is missing.`);
    else insist(sha256(body) === header.bodyHash, `Event ${seq} was changed.`);
    for (const [, text] of body.matchAll(/\{"\$text":"(\w{64})"\}/g)) {
      insist(texts.has(text), `A text of event ${seq} is missing.`);
    }
    if (header.type === 'checkpoint.signed') {
      const signed = readCheckpoint(JSON.parse(body).data.token);
      insist(signed.seq === head.seq && signed.hash === head.hash, `The chain before event ${seq} was rebuilt.`);
    }
    insist(
      checkpoints.every((c) => c.seq !== seq || c.hash === hash),
      `The chain up to event ${seq} was rebuilt.`,
    );
    head = { seq, hash };
  }
  insist(
    head.seq >= Math.max(manifest.head.seq, ...checkpoints.map((c) => c.seq)),
    `Event ${head.seq + 1} is missing.`,
  );
  insist(head.hash === manifest.head.hash, 'The chain does not end where the manifest says.');
}

async function checkFiles({ files }) {
  for (const [name, expected] of Object.entries(files)) {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(join(folder, name))) hash.update(chunk);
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
  const checkpoints = given.checkpoint.map(readCheckpoint);
  const manifest = readManifest(checkpoints);
  await checkChain(manifest, await readTexts(manifest), checkpoints);
  await checkFiles(manifest);
  console.log(
    `Verified: ${manifest.head.seq} events and ${manifest.cases.length} cases, signed with ${manifest.publicKey}`,
  );
  if (!given.key && checkpoints.length === 0) console.log('To be sure who signed it, give --key or --checkpoint.');
} catch (error) {
  console.log(`FAILED: ${error.message}`);
  process.exitCode = 1;
}
