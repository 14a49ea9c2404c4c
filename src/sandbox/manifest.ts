import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import { SlackError } from './slack-error.js';

const commandSchema = z.object({ command: z.string(), should_escape: z.boolean().default(false) });
const manifestSchema = z.object({
  features: z.object({
    slash_commands: z.array(commandSchema).default([]),
    shortcuts: z.array(z.object({ name: z.string(), callback_id: z.string() })).default([]),
  }),
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
  settings: z.object({ event_subscriptions: z.object({ bot_events: z.array(z.string()) }) }),
});

/** What the app was granted when it was installed. */
export interface Grants {
  scopes: Set<string>;
  events: Set<string>;
  /** For each command, whether names and links in its text arrive encoded. */
  commands: Map<string, boolean>;
  /** The callback id of each message shortcut, by its name. */
  shortcuts: Map<string, string>;
}

export function readGrants(manifestFile: string): Grants {
  const manifest = manifestSchema.parse(parse(readFileSync(manifestFile, 'utf8')));
  return {
    scopes: new Set(manifest.oauth_config.scopes.bot),
    events: new Set(manifest.settings.event_subscriptions.bot_events),
    commands: new Map(manifest.features.slash_commands.map(({ command, should_escape }) => [command, should_escape])),
    shortcuts: new Map(manifest.features.shortcuts.map(({ name, callback_id }) => [name, callback_id])),
  };
}

export function requireScope(grants: Grants, needed: string): void {
  if (grants.scopes.has(needed)) return;
  throw new SlackError('missing_scope', [`needs ${needed}`], { needed, provided: [...grants.scopes].join(',') });
}
