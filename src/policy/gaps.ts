import type { Policy } from './policy.js';

/** What would stop a tier from ever approving a case. Terminal commands run regardless. */
export function gapsIn({ tiers }: Policy): string[] {
  return tiers.flatMap(({ name, channel, approvers, quorum }) => {
    const gaps: string[] = [];
    if (channel === null) gaps.push('has no channel: set COMPLIANCE_CHANNEL, or "channel" in the policy');
    const hasGroup = approvers.some((id) => id.startsWith('S'));
    if (approvers.length === 0) gaps.push('has no approvers: set APPROVERS, or "approvers" in the policy');
    else if (!hasGroup && approvers.length < quorum) gaps.push(`has fewer approvers than its quorum of ${quorum}`);
    return gaps.map((gap) => `The tier "${name}" ${gap}.`);
  });
}
