import { readFileSync } from 'node:fs';
import { packagePath } from '../domain/package-path.js';
import type { Kind, Rule } from './policy.js';
import { KIND_NAMES, kindsFile, type PolicyFile, policyFile } from './schema.js';
import { readYaml } from './source.js';

export interface ShippedKind extends Kind {
  rules: readonly Rule[];
}

/** What a firm's file is laid over. */
export interface Shipped {
  text: string;
  file: PolicyFile;
  kinds: ShippedKind[];
  routineExamples: string[];
}

let shipped: Shipped | undefined;

export function shippedPolicy(): Shipped {
  shipped ??= read();
  return shipped;
}

function read(): Shipped {
  const text = asset('policy.yaml');
  const kinds = readYaml(asset('kinds.yaml'), 'kinds.yaml', kindsFile).value;
  return {
    text,
    file: readYaml(text, 'policy.yaml', policyFile).value,
    kinds: KIND_NAMES.map((name) => ({ name, ...kinds[name], examples: examples(name) })),
    routineExamples: examples('routine'),
  };
}

function examples(name: string): string[] {
  const lines = asset(`examples/${name}.txt`).split('\n');
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

/** A checkout on Windows has other line ends, and must not be another version. */
function asset(name: string): string {
  return readFileSync(packagePath(`src/policy/assets/${name}`), 'utf8').replaceAll('\r\n', '\n');
}
