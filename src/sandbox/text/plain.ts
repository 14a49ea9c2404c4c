import { type Block, childrenOf, isView, labelOf, type Message, type View } from '../workspace/content.js';
import { decodeEntities } from './typed.js';

const RUNS_OF_TEXT = new Set(['rich_text_section', 'rich_text_quote', 'rich_text_preformatted']);

/**
 * The words on a message or view, a line a part. Entities are decoded; mrkdwn's marks and tokens, such as `<@U…>`,
 * stay. A message with blocks shows them and not its fallback text.
 */
export function plainTextOf(surface: Message | View): string {
  if (isView(surface))
    return linesOf([labelOf(surface.title), ...surface.blocks.map(wordsOf), labelOf(surface.submit)]);
  const body = surface.blocks?.map(wordsOf) ?? [decodeEntities(surface.text)];
  return linesOf([...body, ...(surface.files ?? []).map((file) => file.title)]);
}

function linesOf(parts: string[]): string {
  return parts.filter((part) => part !== '').join('\n');
}

function wordsOf(block: Block): string {
  switch (block.type) {
    case 'mrkdwn':
      return decodeEntities(labelOf(block));
    case 'link':
      return labelOf(block) || (block.url ?? '');
    case 'user':
      return `<@${block.user_id}>`;
    case 'usergroup':
      return `<!subteam^${block.usergroup_id}>`;
    case 'channel':
      return `<#${block.channel_id}>`;
    case 'broadcast':
      return `<!${block.range}>`;
    case 'emoji':
      return `:${block.name}:`;
  }
  if (typeof block.text === 'string') return block.text;
  const parts = childrenOf(block).map(wordsOf);
  if (RUNS_OF_TEXT.has(block.type ?? '')) return parts.join('');
  return linesOf([...parts, String(block.initial_value ?? block.alt_text ?? block.fallback ?? '')]);
}
