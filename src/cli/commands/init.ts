import type { Command } from 'commander';
import { runDoctor } from '../doctor/doctor.js';
import { Dialogue } from '../init/dialogue.js';
import { setUpDocuments, setUpPolicy } from '../init/firm.js';
import { chooseProvider, setUpModel } from '../init/model.js';
import { type InitFlags, saveOtherSettings } from '../init/setup.js';
import { askForBotToken, askForEventsSecret, findOfficers, writeManifest } from '../init/slack.js';
import { print } from '../output.js';
import { loadEnvironment } from '../settings.js';
import { useProxy } from '../wiring/proxy.js';

const STEPS = [
  saveOtherSettings,
  setUpPolicy,
  setUpDocuments,
  chooseProvider,
  setUpModel,
  writeManifest,
  askForBotToken,
  askForEventsSecret,
  findOfficers,
];

export function register(program: Command): void {
  program
    .command('init')
    .description('ask a few questions, write the settings, a policy and a manifest in this folder, and run doctor')
    .option('--firm <line>', 'what kind of firm this is')
    .option('--time-zone <zone>', 'such as Asia/Kolkata')
    .option('--docs <folder>', 'the firm’s documents')
    .option('--provider <name>', 'the language model’s provider')
    .option('--model <name>', 'a model other than its default')
    .option('--base-url <address>', 'an address other than its default')
    .option('--api-key <key>', 'its key; a secret that is in the environment needs no flag, and is not copied')
    .option('--url <address>', 'for HTTP mode: where Slack can reach the bot')
    .option('--bot-token <token>', 'xoxb-…')
    .option('--app-token <token>', 'xapp-…, for Socket Mode')
    .option('--signing-secret <secret>', 'for HTTP mode')
    .option('--channel <name>', 'the private compliance channel')
    .option('--approvers <names>', 'people or user groups, with commas between')
    .option('--auditors <names>', 'the same')
    .option('--set <NAME=VALUE...>', 'any other settings')
    .option('--yes', 'ask nothing, as when there is no terminal')
    .option('--force', 'replace what is already set, where a flag differs from it')
    .action(initialise);
}

async function initialise(flags: InitFlags): Promise<void> {
  const dialogue = new Dialogue(process.stdin.isTTY && !flags.yes ? process.stdin : null, flags.force ?? false);
  try {
    for (const step of STEPS) {
      const env = await loadEnvironment();
      useProxy(env);
      await step({ dialogue, flags, env });
    }
  } finally {
    dialogue.close();
  }
  const env = await loadEnvironment();
  print('\nThe settings are in .env. Checking them:');
  const sound = await runDoctor(env);
  if (!sound) print('\nMend what is marked ✗, then run “countersign init” or “countersign doctor” again.');
  else if (env.SLACK_BOT_TOKEN)
    print('\nRun “countersign start”, and invite the bot to the channels where people ask.');
  else print('\nWhen you have the app’s tokens, run “countersign init” again in this folder.');
}
