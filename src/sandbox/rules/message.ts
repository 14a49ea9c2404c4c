import { z } from 'zod';
import { SlackError } from '../slack-error.js';
import { type Block, type Metadata, partsOf, type Treatment } from '../workspace/content.js';
import { type Arguments, flag, fromJson, readArguments } from './arguments.js';
import { messageBlocks, parseOrRefuse, settleBlocks } from './blocks.js';

export const MAX_TEXT = 40_000;
// Slack's page says characters, but it counts bytes.
const MAX_UPDATE_BYTES = 4000;
const MAX_BLOCK_CHARACTERS = 13_200;
// Slack does not publish this one.
const MAX_METADATA = 4000;

const contentSchema = z.object({
  text: z.string().default(''),
  parse: z.string().optional(),
  link_names: flag,
  unfurl_links: flag,
  unfurl_media: flag,
});
const metadataSchema = z.object({ event_type: z.string().min(1), event_payload: z.record(z.string(), z.unknown()) });

export interface Content {
  text: string;
  blocks?: Block[];
  metadata?: Metadata;
}

interface Sending {
  content: Content;
  treatment: Treatment;
  warning?: string;
}

/** The message in a call's arguments, if Slack would take it. */
export function readMessage(args: Arguments, use: 'post' | 'update'): Sending {
  const { text, parse, link_names, unfurl_links, unfurl_media } = readArguments(contentSchema, args);
  const blocks = readBlocks(args.blocks);
  if (text.trim() === '' && !blocks) throw new SlackError('no_text');
  if (use === 'update' && Buffer.byteLength(text) > MAX_UPDATE_BYTES) throw new SlackError('msg_too_long');

  const metadata = readMetadata(args.metadata);
  const keepsMetadata = metadata && /^[\w-]+$/.test(metadata.event_type);
  return {
    content: { text: text.slice(0, MAX_TEXT), blocks, ...(keepsMetadata && { metadata }) },
    treatment: {
      // An update has no argument that turns unfurling off, and parses names unless told not to.
      unfurls: use === 'update' || unfurl_links !== false || unfurl_media !== false,
      linksNames: Boolean(link_names) || parse === 'full' || (use === 'update' && parse !== 'none'),
      linksUrls: parse !== 'none',
    },
    warning: metadata && !keepsMetadata ? 'invalid_metadata_schema' : undefined,
  };
}

export function readBlocks(argument: unknown): Block[] | undefined {
  if (argument === undefined) return undefined;
  const value = fromJson(argument);
  if (!Array.isArray(value)) throw new SlackError('invalid_blocks_format');
  const blocks = settleBlocks(
    parseOrRefuse<Block[]>(messageBlocks, value, 'invalid_blocks', '/blocks'),
    'invalid_blocks',
  );
  const characters = partsOf(blocks).reduce((sum, { text }) => sum + (typeof text === 'string' ? text.length : 0), 0);
  if (characters > MAX_BLOCK_CHARACTERS) throw new SlackError('msg_blocks_too_long');
  return blocks.length > 0 ? blocks : undefined;
}

function readMetadata(argument: unknown): Metadata | undefined {
  if (argument === undefined) return undefined;
  const metadata = parseOrRefuse(metadataSchema, fromJson(argument), 'invalid_metadata_format', '/metadata');
  if (JSON.stringify(metadata).length > MAX_METADATA) throw new SlackError('metadata_too_large');
  return metadata;
}
