import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { verifyLive } from '../../audit/verify-live.js';
import { idleCollections } from '../../cases/admission.js';
import { refuseLostPolicy } from '../../controls/losses.js';
import { describeLostOriginals, isLedgerLost, lostOriginals } from '../../ledger/losses.js';
import { existingLedger, readSnapshot } from '../../ledger/open.js';
import { gapsIn } from '../../policy/gaps.js';
import { setupProblems } from '../../slack/inspect.js';
import { logFor } from '../bot/log.js';
import { misspeltSettings } from '../setting-names.js';
import { type Environment, homeFolder } from '../settings.js';
import { signingKey } from '../wiring/key.js';
import { docsFolder, withLibrary } from '../wiring/library.js';
import { maxStepsFor } from '../wiring/models.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { slackAccessFor } from '../wiring/slack.js';
import { failed, type Note, ok, warning } from './diagnosis.js';

const LOW_DISK_BYTES = 2 ** 30;

export async function* checkSettings(env: Environment): AsyncGenerator<Note> {
  maxStepsFor(env);
  yield* misspeltSettings(env).map(warning);
  const policy = loadPolicyFor(env);
  refuseLostPolicy(homeFolder(env), policy);
  if (env.COUNTERSIGN_POLICY && !policy.isFirmsOwn)
    yield warning(`${env.COUNTERSIGN_POLICY} says nothing, so the built-in policy applies.`);
  yield ok(
    `The policy is ${env.COUNTERSIGN_POLICY ?? 'the built-in one'}, with the tiers ${policy.tiers.map(({ name }) => name).join(', ')}.`,
  );
  if (!existsSync(docsFolder(env)))
    yield failed(`There is no folder ${docsFolder(env)}. Set COUNTERSIGN_DOCS to your documents’ folder.`);
  if (!slackAccessFor(env)) return;
  yield* gapsIn(policy).map(failed);
  if (policy.auditors.length === 0) yield warning('Nobody can export from Slack. Set AUDITORS to allow it.');
}

export async function* checkSlack(env: Environment): AsyncGenerator<Note> {
  const access = slackAccessFor(env);
  if (!access)
    return yield warning(
      'There is no Slack token, so "start" runs the sandbox. docs/slack.md sets up a real workspace.',
    );
  const problems = await setupProblems(access, loadPolicyFor(env), logFor({ LOG_LEVEL: 'silent' }));
  yield* problems.map(failed);
  if (problems.length === 0) yield ok('The tokens, scopes, compliance channel and approvers are in order.');
}

export async function* checkIndex(env: Environment): AsyncGenerator<Note> {
  const warnings: string[] = [];
  const health = await withLibrary(env, { warn: (message) => warnings.push(message) }, (library) => {
    warnings.push(...idleCollections(loadPolicyFor(env), library));
    return library.health();
  });
  const { documents, passages, unembedded, missing, index, embeddings } = health;
  yield* warnings.map(warning);
  yield documents === 0
    ? warning('The library is empty. Run "countersign ingest", or start the bot.')
    : ok(
        `${documents} documents and ${passages} passages in ${index}, searched by keyword${embeddings ? ` and by ${embeddings}` : ''}.`,
      );
  if (unembedded > 0)
    yield warning(`${unembedded} passages are not embedded yet. Run "countersign ingest", or leave the bot running.`);
  if (missing.length > 0)
    yield failed(
      `The text of ${missing.join(', ')} is lost. Restore originals/ from a backup, or ingest the files again.`,
    );
}

export async function* checkLedger(env: Environment): AsyncGenerator<Note> {
  const home = homeFolder(env);
  if (!existsSync(join(home, 'ledger.db')) && !isLedgerLost(home))
    return yield ok(`There is no ledger in ${home} yet. The first start makes one.`);
  existingLedger(home);
  signingKey(env, home);
  const { ok: sound, events, problems } = await verifyLive(home);
  yield sound
    ? ok(`${events} events in ${home} verify.`)
    : failed(`${problems.join(' ')} Keep a copy of ${home} as evidence, then use "countersign audit restore".`);
  const lost = readSnapshot(home, (ledger) => lostOriginals(ledger, home));
  if (lost.length > 0) yield failed(describeLostOriginals(lost));
  const { bavail, bsize } = await statfs(home);
  if (bavail * bsize < LOW_DISK_BYTES)
    yield warning(`Under 1 GB is free for ${home}. A full disk stops all answers, so make room.`);
}
