import { readFileSync } from 'node:fs';
import { type Document, parseDocument, type Scalar, type YAMLSeq } from 'yaml';
import { packagePath } from '../domain/package-path.js';
import type { Policy } from '../policy/policy.js';

/** The app's manifest. With the address at which Slack can reach the bot, it is for HTTP mode. */
export function manifestFor(eventsUrl: string | null): Document {
  const manifest = parseDocument(readFileSync(packagePath('manifest.yml'), 'utf8'));
  if (eventsUrl === null) return manifest;
  manifest.setIn(['features', 'slash_commands', 0, 'url'], eventsUrl);
  manifest.setIn(['settings', 'event_subscriptions', 'request_url'], eventsUrl);
  manifest.setIn(['settings', 'interactivity', 'request_url'], eventsUrl);
  manifest.setIn(['settings', 'socket_mode_enabled'], false);
  return manifest;
}

/** Opens Slack's "create app" page with the manifest filled in. */
export function createAppLink(manifest: Document): string {
  // A terminal ends a link at a bracket or an apostrophe, and this form of encoding leaves none.
  const query = new URLSearchParams({ new_app: '1', manifest_json: JSON.stringify(manifest) });
  return `https://api.slack.com/apps?${String(query).replaceAll('+', '%20')}`;
}

/** Each scope that the app needs and was not granted, with what the manifest says it is for. */
export function missingScopes(granted: readonly string[], { tiers, auditors }: Policy): string[] {
  if (granted.length === 0) return [];
  const named = [...auditors, ...tiers.flatMap(({ approvers, escalateTo }) => [...approvers, ...escalateTo])];
  const usesGroups = named.some((id) => id.startsWith('S'));
  const wanted = manifestFor(null).getIn(['oauth_config', 'scopes', 'bot']) as YAMLSeq<Scalar<string>>;
  return wanted.items
    .filter(({ value }) => !granted.includes(value) && (usesGroups || value !== 'usergroups:read'))
    .map(({ value, comment }) => {
      const purpose = comment ? ` (${comment.trim()})` : '';
      return `The app lacks the scope ${value}${purpose}. Add it under OAuth & Permissions, and reinstall the app.`;
    });
}
