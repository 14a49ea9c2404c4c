// Scores a model on a llama.cpp server through both of its APIs, beside the offline model, with `countersign eval`.
// Usage: node bench/real-model.mjs [--url http://127.0.0.1:8080] [--questions FILE] [--out FOLDER]
// For SmolLM3, convert it with real-model/to_gguf.py, and start llama-server with:
//   -c 12288 --temp 0 --jinja --chat-template-file bench/real-model/smollm3.jinja
// Read the "Drafts" line of each score: when the server fails, the offline model answers in its place.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../dist/domain/package-path.js';
import { describeAnswerScores } from '../dist/eval/answers.js';

const { values: flags } = parseArgs({
  options: {
    url: { type: 'string' },
    questions: { type: 'string', default: packagePath('bench/real-model/questions.jsonl') },
    out: { type: 'string' },
  },
});

const MODELS = {
  offline: {},
  ...(flags.url && {
    'chat-completions': { MODEL_PROVIDER: 'compatible', MODEL_BASE_URL: `${flags.url}/v1` },
    anthropic: {
      MODEL_PROVIDER: 'anthropic',
      MODEL_BASE_URL: flags.url,
      ANTHROPIC_API_KEY: 'none',
      MODEL_NAME: 'local',
    },
  }),
};

const home = mkdtempSync(join(tmpdir(), 'countersign-bench-'));

// The limits suit a small model on a slow processor. A retry carries on from the part of the prompt already read.
const SETTINGS = {
  COUNTERSIGN_HOME: home,
  EMBEDDINGS: 'none',
  SCREEN_MODEL: 'off',
  MAX_STEPS: '5',
  MODEL_MAX_OUTPUT_TOKENS: '500',
  MODEL_TIMEOUT_SECONDS: '290',
  MODEL_RETRIES: '4',
};

function countersign(args, settings = {}) {
  const options = {
    cwd: home,
    env: { ...SETTINGS, ...settings },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  };
  return execFileSync(process.execPath, [packagePath('dist/cli/main.js'), ...args], options);
}

try {
  countersign(['ingest', packagePath('data')]);
  for (const [name, settings] of Object.entries(MODELS)) {
    const json = countersign(['eval', '--answers', '--json', resolve(flags.questions)], settings);
    if (flags.out) writeFileSync(join(flags.out, `${name}.json`), json);
    console.log(`\n${name}\n${describeAnswerScores(JSON.parse(json))}`);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
