/** Any part of a Block Kit tree: a block, an element, an option or a text object. The rules check each kind's shape. */
export interface Block {
  type?: string;
  block_id?: string;
  action_id?: string;
  text?: string | Block;
  verbatim?: boolean;
  url?: string;
  image_url?: string;
  value?: string;
  name?: string;
  user_id?: string;
  usergroup_id?: string;
  channel_id?: string;
  range?: string;
  optional?: boolean;
  min_length?: number;
  max_length?: number;
  label?: Block;
  element?: Block;
  accessory?: Block;
  elements?: Block[];
  options?: Block[];
  option_groups?: Block[];
  [other: string]: unknown;
}

export interface Metadata {
  event_type: string;
  event_payload: Record<string, unknown>;
}

export interface FileInfo {
  id: string;
  name: string;
  title: string;
  mimetype: string;
  size: number;
}

/** A file that a person is about to send. */
export interface Upload {
  name: string;
  bytes: Buffer;
}

/** One version of a message. A change makes a new object, so a copy that a test keeps goes stale as a screen does. */
export interface Message {
  readonly channel: string;
  readonly ts: string;
  /** Set on replies only. */
  readonly threadTs?: string;
  readonly user: string;
  readonly text: string;
  readonly blocks?: Block[];
  readonly metadata?: Metadata;
  readonly files?: FileInfo[];
  /** Pasted cells and forwarded messages, in Slack's own shape. */
  readonly attachments?: Record<string, unknown>[];
  readonly editedTs?: string;
  /** What stands in for a deleted message that has replies. */
  readonly tombstone?: boolean;
  /** Set on an ephemeral message. */
  readonly visibleTo?: string;
}

export type MessageRef = Pick<Message, 'channel' | 'ts'>;

/** How the sender asked Slack to treat a message's text. */
export interface Treatment {
  unfurls: boolean;
  linksNames: boolean;
  linksUrls: boolean;
}

export interface ViewContent {
  type: 'modal' | 'home';
  blocks: Block[];
  title?: Block;
  submit?: Block;
  close?: Block;
  callback_id?: string;
  private_metadata?: string;
  external_id?: string;
  notify_on_close?: boolean;
}

export interface View extends ViewContent {
  id: string;
  hash: string;
  root_view_id: string;
  previous_view_id: string | null;
}

export function isView(surface: Message | View): surface is View {
  return 'hash' in surface;
}

const CHILD_KEYS = [
  'title',
  'label',
  'text',
  'fields',
  'elements',
  'element',
  'accessory',
  'placeholder',
  'option_groups',
  'options',
  'description',
  'hint',
  'confirm',
  'deny',
  'rows',
];

export function childrenOf(block: Block): Block[] {
  const children: Block[] = [];
  for (const key of CHILD_KEYS) {
    const child = block[key];
    if (Array.isArray(child)) children.push(...child.flat());
    else if (typeof child === 'object' && child !== null) children.push(child as Block);
  }
  return children;
}

/** Every part of these blocks, in reading order. */
export function partsOf(blocks: Block[] = []): Block[] {
  return blocks.flatMap((block) => [block, ...partsOf(childrenOf(block))]);
}

/** The words of a text object, or of a button or option that holds one. */
export function labelOf(block: Block | undefined): string {
  return typeof block?.text === 'object' ? labelOf(block.text) : (block?.text ?? '');
}

/** The elements of a block that a person can use. */
export function controlsOf(block: Block): Block[] {
  if (block.type === 'actions' || block.type === 'context_actions') return block.elements ?? [];
  const control = block.element ?? block.accessory;
  return control && control.type !== 'image' ? [control] : [];
}

export function optionsOf(control: Block): Block[] {
  return control.options ?? control.option_groups?.flatMap((group) => group.options ?? []) ?? [];
}
