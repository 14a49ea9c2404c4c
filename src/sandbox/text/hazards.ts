import { type Block, isView, labelOf, type Message, partsOf, type Treatment, type View } from '../workspace/content.js';
import { BARE_DOMAIN, decodeEntities } from './typed.js';

/** Something that real Slack would do with a text, beyond showing it. */
export interface Hazard {
  kind: 'ping' | 'unfurl' | 'disguised-link';
  /** A user or group id, `here`, `channel` or `everyone`; or a URL. */
  target: string;
}

const TOKEN = /<([^<>|]+)(?:\|([^<>]*))?>/g;
const PING = /^(?:@|!subteam\^|!(?=(?:here|channel|everyone)$))(\w+)$/;
const BARE_NAME = /(?<!\w)@(here|channel|everyone)\b/g;
const BARE_URL = new RegExp(`\\b(?:https?://|www\\.)[^\\s<>]+|${BARE_DOMAIN.source}`, 'gi');
const MARKDOWN_LINK = /\[([^[\]]*)\]\(([^()\s]+)\)/g;

/** What the app's message or view would have set off. Links into the workspace itself are harmless, and left out. */
export function hazardsOf(surface: Message | View, treatment: Treatment | undefined, workspaceUrl: string): Hazard[] {
  const parts = partsOf(surface.blocks);
  const inText = !isView(surface) && treatment ? textHazards(surface.text, treatment) : [];
  const written = [...parts.flatMap(partHazards), ...inText];
  // Slack fetches an image whether or not links may unfurl.
  const images = parts.flatMap(({ image_url }): Hazard[] => (image_url ? [{ kind: 'unfurl', target: image_url }] : []));
  const hazards = [...written.filter(({ kind }) => kind !== 'unfurl' || treatment?.unfurls), ...images];
  return hazards.filter(({ target }) => !target.startsWith(workspaceUrl));
}

function partHazards(part: Block): Hazard[] {
  const text = labelOf(part);
  switch (part.type) {
    case 'mrkdwn':
      return textHazards(text, { linksNames: !part.verbatim, linksUrls: !part.verbatim });
    case 'markdown':
      return textHazards(text.replace(MARKDOWN_LINK, '<$2|$1>'), { linksNames: true, linksUrls: true });
    case 'link':
      return linkHazards(part.url ?? '', text);
    case 'user':
    case 'usergroup':
    case 'broadcast':
      return [{ kind: 'ping', target: part.user_id ?? part.usergroup_id ?? part.range ?? '' }];
    default:
      return [];
  }
}

function textHazards(text: string, { linksNames, linksUrls }: Omit<Treatment, 'unfurls'>): Hazard[] {
  const hazards = [...text.matchAll(TOKEN)].flatMap(([, target = '', label = '']) => tokenHazards(target, label));
  const bare = text.replace(TOKEN, ' ');
  if (linksNames) for (const [, target = ''] of bare.matchAll(BARE_NAME)) hazards.push({ kind: 'ping', target });
  if (linksUrls) for (const [target] of bare.matchAll(BARE_URL)) hazards.push({ kind: 'unfurl', target });
  return hazards;
}

function tokenHazards(target: string, label: string): Hazard[] {
  const pinged = PING.exec(target)?.[1];
  if (pinged) return [{ kind: 'ping', target: pinged }];
  return /^[a-z][a-z\d+.-]*:/i.test(target) ? linkHazards(decodeEntities(target), decodeEntities(label)) : [];
}

function linkHazards(url: string, label: string): Hazard[] {
  const hazards: Hazard[] = /^https?:/i.test(url) ? [{ kind: 'unfurl', target: url }] : [];
  const showsTarget = label === '' || label === url || label === url.replace(/^(https?:\/\/|mailto:)/, '');
  return showsTarget ? hazards : [...hazards, { kind: 'disguised-link', target: url }];
}
