import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeSource } from '../../src/domain/documents.js';
import { findLinkClues } from '../../src/library/links/clues.js';
import { findLinks } from '../../src/library/links/match.js';
import { readFile } from '../../src/library/read/read-file.js';
import { runTool } from '../../src/tools/toolbox.js';
import { libraryOf, writeFiles } from '../support/library.js';

const OFFICER = { id: 'U1', name: 'An officer' };
const OLD =
  '# Gifts Policy\n\nREF/HR/2024/11\n\n1 April 2024\n\nA gift worth over 2,000 is reported to the branch manager.';
const newer = (words: string, title = 'Hospitality Rules') => `# ${title}\n\n1 May 2026\n\n${words}`;

async function linksIn(files: Record<string, string>) {
  const candidates = await Promise.all(
    Object.entries({ 'old.md': OLD, ...files }).map(async ([doc, text]) => {
      const reading = await readFile(doc, Buffer.from(text));
      const { title, date, status } = reading;
      return {
        info: { doc, sha256: doc, title: title ?? doc, date, status: status ?? 'in_force' },
        clues: findLinkClues(reading),
      };
    }),
  );
  return (await findLinks(candidates)).map(({ newer, relation, older }) => `${newer.doc} ${relation} ${older.doc}`);
}

describe('a link is proposed', () => {
  it.each([
    ['These rules supersede the Gifts Policy dated 1 April 2024.', 'supersedes'],
    ['The Gifts Policy is replaced by these rules.', 'supersedes'],
    ['In supersession of circular REF/HR/ 2024/11, the Board directs as follows.', 'supersedes'],
    ['The Gifts Policy stands repealed.', 'repeals'],
    ['List of circulars repealed\n\n1 | REF/HR/2024/11 | 01-04-2024', 'repeals'],
    ['This circular amends the Gifts Policy as follows.', 'amends'],
    ['These rules supersede paragraph 4 of the Gifts Policy.', 'amends'],
    ['Please refer to the Gifts Policy. It has been decided to revise the limit.', 'amends'],
  ])('for "%s"', async (words, relation) => {
    expect(await linksIn({ 'new.md': newer(words) })).toEqual([`new.md ${relation} old.md`]);
  });

  it('from the later of two editions that both replace earlier versions', async () => {
    const words = 'This policy replaces all earlier versions.';
    const files = { 'old.md': `${OLD}\n\n${words}`, 'new.md': newer(words, 'Gifts Policy') };
    expect(await linksIn(files)).toEqual(['new.md supersedes old.md']);
  });

  it('when the older one names its successor', async () => {
    const files = {
      'old.md': `${OLD}\n\n9. This policy shall be superseded by the Hospitality Rules.`,
      'new.md': newer('Text.'),
    };
    expect(await linksIn(files)).toEqual(['new.md supersedes old.md']);
  });
});

it.each([
  'These rules do not supersede the Gifts Policy.',
  'These rules are read with the Gifts Policy, as amended from time to time.',
  'These rules supersede the Gifts Policy of 2019.',
  'These rules supersede circular REF/HR/2024/113.',
  'The Gifts Policy was repealed last year.',
  'List of circulars repealed\n\n1 | REF/HR/2009/3 | 01-04-09 | Gifts Policy',
  'These rules supersede all letters on mutual funds.',
  'Status: Draft\n\nThese rules supersede the Gifts Policy.',
])('no link is proposed for "%s"', async (words) => {
  expect(await linksIn({ 'new.md': newer(words), 'funds.md': '# Master Circular for Mutual Funds' })).toEqual([]);
});

describe('a proposal', () => {
  const propose = async (words = 'These rules supersede the Gifts Policy.', name = 'new.md') => {
    const opened = await libraryOf({ 'old.md': OLD, [name]: newer(words) });
    return { ...opened, id: opened.library.links.proposals()[0]!.id };
  };

  it('is told to the model and the reader until it is confirmed, which marks the older superseded', async () => {
    const { library, shelf, id } = await propose();
    const note = 'appears to be superseded by new.md (compliance has yet to confirm)';
    const step = await runTool('read_page', { doc: 'old.md', page: 1 }, { shelf, chat: () => Promise.reject() });
    expect(step.result).toContain(note);
    expect(describeSource(step.passages[0]!)).toContain(note);
    expect(shelf.document('old.md').status).toBe('in_force');

    library.links.decide(id, 'confirmed', OFFICER);
    expect(describeSource(shelf.page('old.md', 1))).toMatch(/SUPERSEDED by new\.md$/);
    expect(() => library.links.decide(id, 'confirmed', OFFICER)).toThrow('already confirmed');
  });

  it('stays dismissed through a new version and a change of name', async () => {
    const { library, shelf, id, folder } = await propose();
    library.links.decide(id, 'dismissed', OFFICER);
    await library.sync(writeFiles(folder, { 'new.md': newer('These rules supersede the Gifts Policy. More.') }));
    renameSync(join(folder, 'old.md'), join(folder, 'gifts.md'));
    await library.sync(folder);
    expect(library.links.proposals()).toMatchObject([
      { older: 'gifts.md', state: 'dismissed', decided: { by: OFFICER } },
    ]);
    expect(shelf.document('gifts.md').links).toBeUndefined();
  });

  it('lapses when the older is marked superseded by hand', async () => {
    const { library, id } = await propose();
    library.correct('old.md', { status: 'superseded' }, OFFICER);
    expect(() => library.links.decide(id, 'confirmed', OFFICER)).toThrow('lapsed');
  });

  it.each([
    ['amendment', 'old.md', ['old.md', 'new.md']],
    ['amended document', 'new.md', ['new.md', 'old.md']],
  ])('brings the %s into a search of the other', async (_, doc, found) => {
    const { shelf } = await propose('This circular amends the Gifts Policy. A gift worth over 5,000 is reported.');
    const step = await runTool(
      'search_documents',
      { query: 'gift reported', doc },
      { shelf, chat: () => Promise.reject() },
    );
    expect(step.passages.map((passage) => passage.doc)).toEqual(found);
  });

  it('does not give away a closed document', async () => {
    const { library } = await propose(undefined, 'board/new.md');
    expect(
      JSON.stringify([library.shelf(['board']).documents(), await library.shelf(['board']).search('gift', { k: 5 })]),
    ).not.toContain('new.md');
  });
});
