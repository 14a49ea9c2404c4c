import type { KnownBlock, RichTextBlockElement } from '@slack/web-api';
import { plain, smallPrint } from './blocks.js';
import { bundle } from './rich.js';
import { clipBytes, cut, NOTIFICATION_BYTES, notification, unescaped } from './text.js';

export interface Message {
  blocks: KnownBlock[];
  /** What the blocks say, for the ledger. */
  text: string;
}

/** Slack takes 50 blocks. Its limit on their total size is undocumented; it has refused 11,341 characters. */
const MESSAGE_BLOCKS = 45;
const MESSAGE_BYTES = 10_800;

const QUOTES = 'quotes ';
const MENTION = /<(?:@|!subteam\^)(\w+)>/g;

/** Marks a block that quotes another case. The ledger gets only the label, or an export of one case would hold two. */
export function quoting(label: string, block: KnownBlock): KnownBlock {
  return { ...block, block_id: `${QUOTES}${label}` };
}

/** The references of the cases that `quoting` has marked. Erasing one redraws the message. */
export function quotedIn(blocks: readonly KnownBlock[]): string[] {
  return blocks.flatMap(({ block_id = '' }) =>
    block_id.startsWith(QUOTES) ? (/[0-9a-f]{8}$/.exec(block_id) ?? []) : [],
  );
}

/** Splits blocks into messages within Slack's limits. Views put their buttons last, so they arrive last. */
export function toMessages(blocks: KnownBlock[], label: string): Message[] {
  const groups = bundle(blocks, MESSAGE_BYTES, MESSAGE_BLOCKS);
  return groups.map((group, index) => {
    const numbered =
      groups.length > 1 ? [...smallPrint(`${label}part ${index + 1} of ${groups.length}`), ...group] : group;
    return { blocks: numbered, text: numbered.map(textOf).filter(Boolean).join('\n') };
  });
}

/**
 * What a notification shows and a screen reader says. If it is too long, the longest blocks are clipped first, so that
 * warnings and the closing label stay whole.
 */
export function fallbackText(blocks: KnownBlock[]): string {
  const lines = blocks.map(fallbackLine).filter(Boolean);
  const sizes = lines.map((text) => Buffer.byteLength(text)).sort((a, b) => a - b);
  let room = NOTIFICATION_BYTES - lines.length;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(room / (sizes.length - index));
    if (size > share) return lines.map((text) => clipBytes(text, share)).join('\n');
    room -= size;
  }
  return lines.join('\n');
}

/** A mention that the block makes stays one, so that Slack shows a name and not an id. */
function fallbackLine(block: KnownBlock): string {
  const markup = block.type === 'section' && block.text?.type === 'mrkdwn' ? block.text.text : '';
  const mentions = new Map([...markup.matchAll(MENTION)].map(([mention, id]) => [id, mention]));
  const text = notification(textOf(block));
  return mentions.size > 0 ? text.replace(/\w+/g, (word) => mentions.get(word) ?? word) : text;
}

/** The same words and buttons in the simplest blocks, for when Slack refuses the richer ones. */
export function simplified(blocks: KnownBlock[]): KnownBlock[] {
  const runs: { words: string[]; block_id?: string }[] = [];
  for (const block of blocks) {
    const last = runs.at(-1);
    // A quotation keeps its own block and label, so that it stays out of the ledger.
    if (block.block_id?.startsWith(QUOTES)) runs.push({ words: [wordsIn(block)], block_id: block.block_id });
    else if (last && !last.block_id) last.words.push(wordsIn(block));
    else runs.push({ words: [wordsIn(block)] });
  }
  const sections = runs.flatMap(({ words, block_id }) =>
    cut(words.filter(Boolean).join('\n\n'), 2500).flatMap((piece, index): KnownBlock[] => {
      const section = { type: 'section', text: plain(piece) } as const;
      if (piece === '') return [];
      return [block_id ? quoting(`${index + 1}: ${block_id.slice(QUOTES.length)}`, section) : section];
    }),
  );
  return [...sections, ...blocks.filter(({ type }) => type === 'actions')];
}

function textOf(block: KnownBlock): string {
  return block.block_id?.startsWith(QUOTES) ? `(${block.block_id})` : wordsIn(block);
}

function wordsIn(block: KnownBlock): string {
  switch (block.type) {
    case 'header':
    case 'section':
      return block.text ? objectText(block.text) : '';
    case 'context':
      return block.elements.map((element) => ('text' in element ? objectText(element) : '')).join(' ');
    case 'rich_text':
      return block.elements.map(richText).join('\n');
    default:
      return '';
  }
}

function objectText({ type, text }: { type: string; text: string }): string {
  if (type !== 'mrkdwn') return text;
  return unescaped(
    text
      .replace(/<[^>|]*\|([^>]*)>/g, '$1')
      .replace(/<[@!](?:subteam\^)?([^>]*)>/g, '$1')
      .replace(/\*([^*\n]+)\*/g, '$1'),
  );
}

function richText(element: RichTextBlockElement): string {
  if (element.type !== 'rich_text_list')
    return element.elements.map((span) => (span.type === 'link' ? span.url : 'text' in span ? span.text : '')).join('');
  const marker = 'offset' in element ? `${Number(element.offset) + 1}.` : '•';
  return element.elements.map((item) => `${marker} ${richText(item)}`).join('\n');
}
