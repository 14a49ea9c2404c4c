import type { KnownBlock, ModalView, PlainTextOption } from '@slack/web-api';
import { citationOf, DONE_TO, type DocumentInfo } from '../../domain/documents.js';
import type { Person } from '../../domain/events.js';
import { plural } from '../../domain/plural.js';
import type { Removal } from '../../library/catalogue/removals.js';
import { type Proposal, shortLinkId } from '../../library/links/links.js';
import { actions, button, context, header, type Markup, md, plain, section, smallPrint, when } from './blocks.js';
import { form, input } from './forms.js';
import { bold, bullet, line, quote, rich } from './rich.js';
import { excerpt } from './text.js';

const MISSING_SHOWN = 15;

/** Slack's limit for a file input. */
export const PUBLISH_MEGABYTES = 10;
/** No folder can have this name. */
export const NO_COLLECTION = '/';

/** `channel` is where the officer typed the command. */
export function publishForm(channel: string, collections: readonly string[]): ModalView {
  const option = (label: string, value: string): PlainTextOption => ({ text: plain(excerpt(label, 60)), value });
  const inForce = option('In force', 'in_force');
  const places = [
    option('None: open to all staff', NO_COLLECTION),
    // Slack takes 100 options, each with a value of up to 150 characters.
    ...collections.flatMap((name) => (name.length <= 150 ? option(name, name) : [])).slice(0, 99),
  ];
  const hinted = (block: ReturnType<typeof input>, hint: string): KnownBlock => ({ ...block, hint: plain(hint) });
  const blocks = [
    hinted(
      input('file', 'File', { type: 'file_input', max_files: 1 }, false),
      `Up to ${PUBLISH_MEGABYTES} MB. A new document is cited by its file’s name.`,
    ),
    hinted(
      input('replaces', 'New version of', { type: 'plain_text_input' }),
      'A document’s file name or title. The new version takes its name and place.',
    ),
    ...(collections.length > 0
      ? [
          hinted(
            input('collection', 'Collection', { type: 'static_select', options: places }),
            'Needed for a new document. Leave it empty to keep a new version where it is.',
          ),
        ]
      : []),
    input(
      'status',
      'Status',
      { type: 'radio_buttons', options: [inForce, option('Draft', 'draft')], initial_option: inForce },
      false,
    ),
    hinted(
      input('supersedes', 'Supersedes', { type: 'plain_text_input', multiline: true }),
      'Other documents, one a line. They stay in the library, marked superseded.',
    ),
  ];
  return form({ name: 'publish', title: 'Publish a document', submit: 'Publish', ids: [channel], blocks });
}

const LINK_TITLES: Record<Proposal['state'], string> = {
  pending: '📚 Is this still in force?',
  confirmed: '📚 Link confirmed',
  dismissed: '📚 Link dismissed',
  lapsed: '📚 Link lapsed',
};

/** The card for a link between two documents. It names them only if both are among `readable`. */
export function linkView(proposal: Proposal, readable: readonly DocumentInfo[]): KnownBlock[] {
  const { id, relation, statement, state, decided } = proposal;
  const [newer, older] = [proposal.newer, proposal.older].map((name) => readable.find(({ doc }) => doc === name));
  const amends = relation === 'amends';
  const title = header(state === 'pending' && amends ? '📚 Is this an amendment?' : LINK_TITLES[state]);
  const outcome = [
    ...(decided ? [section(decidedLine(state === 'confirmed' ? 'Confirmed' : 'Dismissed', decided))] : []),
    ...(state === 'lapsed' ? smallPrint('A document has gone, or the older one is already superseded.') : []),
  ];
  const reference = context(md`Link ${shortLinkId(id)}`);
  if (!newer || !older) {
    const closed = `One document appears to ${relation.slice(0, -1)} another, in a collection that is closed to this channel. An operator can show it and record your decision, with “countersign docs links”.`;
    return [title, ...(state === 'pending' ? rich(line(closed)) : []), ...outcome, reference];
  }
  const effect = amends
    ? 'Either way both stay in force. Unless you dismiss it, each is searched with the other, and answers name the amendment.'
    : `If you confirm, ${older.doc} is marked superseded, and you are sent the answers that cited it. Until you decide, answers say that it appears to be ${DONE_TO[relation]}.`;
  const verb = state === 'confirmed' ? relation : `appears to ${relation.slice(0, -1)}`;
  return [
    title,
    ...rich(
      line(bold(newer.doc), ` ${verb} `, bold(older.doc), '.'),
      bullet(`Newer: ${titleAndDate(newer)}`),
      bullet(`Older: ${titleAndDate(older)}`),
      quote(`${statement.quote} ${citationOf(statement)}`),
    ),
    ...(state === 'pending' ? smallPrint(effect) : []),
    ...outcome,
    reference,
    ...actions(
      state === 'pending' && button('Confirm', 'link', [id, state, 'confirmed'], 'primary'),
      state === 'pending' && button('Dismiss', 'link', [id, state, 'dismissed']),
      state === 'dismissed' && button('Confirm after all', 'link', [id, state, 'confirmed']),
      state === 'confirmed' && amends && button('Dismiss after all', 'link', [id, state, 'dismissed']),
    ),
  ];
}

function titleAndDate({ title, date }: DocumentInfo): string {
  return [excerpt(title, 200), date].filter(Boolean).join(' · ');
}

const ENDINGS: Record<NonNullable<Removal['ended']>, string> = {
  removed: 'They were removed from search, but for any that had come back. They can still be cited.',
  returned: 'They are back in the folder. Nothing was removed.',
  widened: 'More have gone since. A newer card lists them all.',
};

/** The card for a scan that would remove much of the library. It names only those among `readable`. */
export function removalView(removal: Removal, readable: readonly DocumentInfo[]): KnownBlock[] {
  const { removal: id, documents, total, decided, ended } = removal;
  const names = new Set(readable.map(({ doc }) => doc));
  const shown = documents.filter(({ doc }) => names.has(doc)).slice(0, MISSING_SHOWN);
  const rest = documents.length - shown.length;
  const allowed = decided?.decision === 'remove';
  const state = allowed
    ? 'They leave search at the next scan of the folder.'
    : 'They are still in search. A failed sync looks just like this, so ask your operator before you remove them.';
  return [
    header(ended ? '📚 Documents left the folder' : '📚 Remove these documents?'),
    ...rich(
      line(bold(`${documents.length} of ${plural(total, 'document')}`), ' left the documents folder at once.'),
      ...(ended ? [] : shown).map(({ doc }) => bullet(excerpt(doc, 120))),
      ...(!ended && rest > 0 && shown.length > 0 ? [bullet(`…and ${rest} more`)] : []),
      line(ended ? ENDINGS[ended] : state),
    ),
    ...(decided ? [section(decidedLine(allowed ? 'Removal allowed' : 'Kept', decided))] : []),
    ...actions(
      !ended && decided?.decision !== 'keep' && button('Keep them', 'removal', [id, 'keep'], 'primary'),
      !ended && !allowed && button('Remove them', 'removal', [id, 'remove'], 'danger'),
    ),
  ];
}

function decidedLine(what: string, { by, at }: { by: Person | null; at: string }): Markup {
  return md`*${what}:* ${by?.name ?? 'an operator'}, ${when(at)}`;
}
