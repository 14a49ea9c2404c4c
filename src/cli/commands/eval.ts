import { type Command, Option } from 'commander';
import { DateTime } from 'luxon';
import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import { answerLine, describeAnswerScores, scoreAnswers } from '../../eval/answers.js';
import { describeDraftScore, draftLine, scoreDrafts } from '../../eval/drafts.js';
import { describeRetrievalScore, retrievalLine, scoreRetrieval } from '../../eval/retrieval.js';
import { describeScreenScore, scoreScreen, screenLine } from '../../eval/screen.js';
import { readJsonLines } from '../batch.js';
import { print, printJson, tell } from '../output.js';
import type { Environment } from '../settings.js';
import { wholeNumber } from '../whole-number.js';
import { embedderFor } from '../wiring/embedder.js';
import { withLibrary } from '../wiring/library.js';
import { modelsFor } from '../wiring/models.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { readersFor, screenFor, unrecordedChat } from '../wiring/screen.js';
import { openTerminal } from '../wiring/terminal.js';

interface Flags {
  retrieval?: boolean;
  screen?: boolean;
  answers?: boolean;
  drafts?: boolean;
  k?: number;
  json?: boolean;
}

interface Report {
  figures: object;
  text: string;
}

const KINDS = { retrieval, screen, answers, drafts };

export function register(program: Command, env: Environment): void {
  program
    .command('eval')
    .description('score retrieval, the risk screen, answers or the checks on a labelled file')
    .argument('<file>', 'JSON Lines of {"id", "question"} with "gold" pages, a "label", or an "answer" and its "calls"')
    .addOption(new Option('--retrieval', 'score search against the gold pages').conflicts(['screen', 'answers']))
    .addOption(new Option('--screen', 'score the risk screen against the labels').conflicts('answers'))
    .option('--answers', 'put each question to the whole agent, on the record, and score its answer')
    .addOption(
      new Option('--drafts', 'score the evidence check and the second reader on sound and false drafts').conflicts([
        'retrieval',
        'screen',
        'answers',
      ]),
    )
    .option('--k <n>', 'a cut-off to report besides 1, 5 and 10', wholeNumber)
    .option('--json', 'print a JSON object')
    .action(async (file: string, flags: Flags) => {
      const { figures, text } = await KINDS[kindOf(file, flags)](file, env, flags);
      if (flags.json) printJson(figures);
      else print(text);
    });
}

function kindOf(file: string, flags: Flags): keyof typeof KINDS {
  // The file is read once for its kind, and again with that kind's schema.
  if (file === '-') throw new UsageError('Give the questions as a file.');
  const [first] = readJsonLines(file, z.looseObject({}));
  if (!first) throw new UsageError(`${file} holds no questions.`);
  if (flags.answers) return 'answers';
  if (flags.screen) return 'screen';
  if (flags.drafts || (!flags.retrieval && 'calls' in first)) return 'drafts';
  if (flags.retrieval || 'gold' in first) return 'retrieval';
  if ('label' in first) return 'screen';
  throw new UsageError(
    `${file} has neither "gold" pages nor a "label" on its first line. To score answers, add --answers; to score the checks, --drafts.`,
  );
}

function retrieval(file: string, env: Environment, { k }: Flags): Promise<Report> {
  const lines = readJsonLines(file, retrievalLine);
  return withLibrary(env, {}, async (library) => {
    const { documents, unembedded, embeddings } = await library.health();
    if (documents === 0) throw new UsageError('The library is empty. Ingest the documents first.');
    if (unembedded > 0) tell(`${unembedded} passages are not embedded yet; "countersign ingest" finishes them.`);
    const score = await scoreRetrieval(lines, library.shelf(), k);
    return { figures: { ...score, embeddings, unembedded }, text: describeRetrievalScore(score) };
  });
}

async function screen(file: string, env: Environment): Promise<Report> {
  const lines = readJsonLines(file, screenLine);
  const policy = loadPolicyFor(env);
  const models = modelsFor(env);
  const embedder = await embedderFor(env, tell);
  try {
    const riskScreen = await screenFor(env, policy, { embedder, models, warn: tell });
    const score = await scoreScreen(lines, riskScreen, unrecordedChat(models));
    return { figures: score, text: describeScreenScore(score) };
  } finally {
    await embedder?.close();
  }
}

async function answers(file: string, env: Environment): Promise<Report> {
  const lines = readJsonLines(file, answerLine);
  const terminal = await openTerminal(env);
  try {
    const scores = await scoreAnswers(lines, terminal.ask);
    return { figures: scores, text: describeAnswerScores(scores) };
  } finally {
    await terminal.close();
  }
}

function drafts(file: string, env: Environment): Promise<Report> {
  const lines = readJsonLines(file, draftLine);
  const { firm, askInstead } = loadPolicyFor(env);
  const { readers, skipped } = readersFor(env, modelsFor(env));
  for (const cause of skipped) tell(`${cause} Code is scored alone.`);
  return withLibrary(env, {}, async (library) => {
    const score = await scoreDrafts(lines, {
      shelf: library.shelf(),
      today: DateTime.now().setZone(firm.timeZone).toFormat('yyyy-MM-dd'),
      given: [firm.profile, askInstead],
      reader: unrecordedChat(readers),
    });
    return { figures: score, text: describeDraftScore(score) };
  });
}
