import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, UsageError } from '../../domain/errors.js';
import { decodeText } from '../../library/read/bytes.js';
import { parsePolicy } from '../../policy/load.js';
import type { Policy } from '../../policy/policy.js';
import { type Environment, readSettings } from '../settings.js';

const ids = z.string().transform((list) => list.split(/[\s,;]+/).filter(Boolean));

export function loadPolicyFor(env: Environment): Policy {
  const settings = readSettings(env, {
    COUNTERSIGN_POLICY: z.string().optional(),
    COMPLIANCE_CHANNEL: z.string().optional(),
    APPROVERS: ids.optional(),
    AUDITORS: ids.optional(),
  });
  const file = settings.COUNTERSIGN_POLICY;
  const fill = { channel: settings.COMPLIANCE_CHANNEL, approvers: settings.APPROVERS, auditors: settings.AUDITORS };
  return parsePolicy(file === undefined ? null : readPolicy(file), { file, fill });
}

function readPolicy(file: string): string {
  try {
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new UsageError(`Cannot read the policy ${file}: ${messageOf(error)}`);
  }
}
