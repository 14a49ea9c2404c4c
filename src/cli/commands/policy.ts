import type { Command } from 'commander';
import { markedExamples } from '../../desk/examples.js';
import { existingLedger, openLedger } from '../../ledger/open.js';
import { examplesAsYaml } from '../../policy/examples.js';
import { gapsIn } from '../../policy/gaps.js';
import type { Policy, Tier } from '../../policy/policy.js';
import { shippedPolicy } from '../../policy/shipped.js';
import { print, printJson, tell } from '../output.js';
import { type Environment, homeFolder } from '../settings.js';
import { loadPolicyFor } from '../wiring/policy.js';

export function register(program: Command, env: Environment): void {
  const policy = program.command('policy').description('start, check and improve the compliance policy');
  policy
    .command('show')
    .description('print the built-in policy, as a starting point for your own')
    .action(() => print(shippedPolicy().text.trimEnd()));
  policy
    .command('check')
    .description('validate a policy and sum it up; exits 1 if a tier could never approve a case')
    .argument('[file]', 'the policy; COUNTERSIGN_POLICY if left out')
    .option('--json', 'print one JSON object')
    .action((file: string | undefined, { json }: { json?: boolean }) => {
      check(loadPolicyFor({ ...env, COUNTERSIGN_POLICY: file ?? env.COUNTERSIGN_POLICY }), json);
    });
  policy
    .command('examples')
    .description("print officers' marks as examples to paste into the policy")
    .action(() => printExamples(homeFolder(env)));
}

function check(policy: Policy, json = false): void {
  const problems = gapsIn(policy);
  if (problems.length > 0) process.exitCode = 1;
  if (json) {
    printJson({ ok: problems.length === 0, version: policy.version, problems });
    return;
  }
  const routine = policy.routineExamples.length + policy.shippedRoutineExamples.length;
  print(`Version ${policy.version}`);
  for (const tier of policy.tiers) print(describe(tier));
  print(`Routine examples: ${routine} (${policy.routineExamples.length} of your own)`);
  for (const [name, channels] of policy.collections)
    print(`Collection ${name}: ${channels.join(', ') || 'closed to all'}`);
  for (const problem of problems) tell(problem);
}

function describe(tier: Tier): string {
  const { remindAfter, escalateAfter, expireAfter } = tier.timers;
  const hours = (minutes: number): string =>
    minutes < 60 ? `${+minutes.toFixed(2)}m` : `${+(minutes / 60).toFixed(2)}h`;
  const examples = tier.kinds.reduce((sum, kind) => sum + kind.examples.length, tier.examples.length);
  return [
    `Tier ${tier.name}`,
    `  kinds: ${tier.kinds.map(({ name }) => name).join(', ') || 'none'}`,
    `  rules: ${tier.rules.length}; examples: ${examples} (${tier.examples.length} of your own)`,
    `  channel: ${tier.channel ?? 'none'}; approvers: ${tier.approvers.join(', ') || 'none'}; quorum: ${tier.quorum}`,
    `  in working time: remind at ${hours(remindAfter)}, escalate at ${hours(escalateAfter)}, expire at ${hours(expireAfter)}`,
    `  delivery: ${tier.delivery}`,
  ].join('\n');
}

function printExamples(home: string): void {
  existingLedger(home);
  const ledger = openLedger(home);
  try {
    print(examplesAsYaml(markedExamples(ledger)).trimEnd());
  } finally {
    ledger.close();
  }
}
