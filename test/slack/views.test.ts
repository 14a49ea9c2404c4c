import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { typedText } from '../../src/slack/message.js';
import { editedText } from '../../src/slack/views/forms.js';
import { fromMarkdown } from '../../src/slack/views/markdown.js';
import { toMessages } from '../../src/slack/views/messages.js';
import { cut, inert, notification } from '../../src/slack/views/text.js';

const RUNS = { seed: 20261225, numRuns: 200 };
const shown = (markdown: string) =>
  toMessages(fromMarkdown(markdown), '')
    .map(({ text }) => text)
    .join('\n');
const pieces = [
  '*',
  '**',
  '_',
  '~',
  '~~',
  '`',
  '```',
  '\n',
  '\n\n',
  '# ',
  '- ',
  '7. ',
  '> ',
  '|',
  '|---|',
  '[',
  ']',
  '](',
  ')',
  ': ',
  ' ',
  '<',
  '>',
  '&',
  '\\',
  '4',
  '9%',
  'word',
  'नमस्ते',
  '😀',
  '<!here>',
  '@channel',
  'https://a.example/x',
];
const markdown = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));

describe('Markdown', () => {
  it('becomes styled text, lists, quotations and tables', () => {
    const blocks: any[] = fromMarkdown(
      '# Title\n\n**Bold** and `code`\n\n- one\n  - two\n\n> quoted\n\n| a | b |\n|---|--:|\n| x | 100 |',
    );
    const elements = blocks.flatMap((block) => block.elements);
    expect(elements.map(({ type }) => type.replace('rich_text_', ''))).toEqual([
      'section',
      'section',
      'list',
      'list',
      'quote',
      'preformatted',
    ]);
    expect(elements[1].elements).toEqual([
      { type: 'text', text: 'Bold', style: { bold: true } },
      { type: 'text', text: ' and ' },
      { type: 'text', text: 'code', style: { code: true } },
    ]);
    expect(elements[3].indent).toBe(1);
    expect(elements[5].elements[0].text).toBe('a │   b\n──┼────\nx │ 100');
  });

  it.each([
    '2*3*4 = 24',
    '(1+2)*3*(4+5)',
    'from ~5% to 7~8 or 9~10',
    '> 9% is needed',
    '> ₹50 crore needs board approval',
    '| a | b |\n|---|---|\n| limit | 5 | not for NBFCs |',
    '[a_b_c.pdf p.3]: says so',
    'x < y && <b>z</b> &amp;',
    '3. third\n7. seventh',
  ])('leaves %j as it was written', (text) => expect(shown(text)).toBe(text));

  it('never drops a digit or a letter', () => {
    const substance = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '');
    fc.assert(
      fc.property(markdown, (text) => void expect(substance(shown(text))).toBe(substance(text))),
      RUNS,
    );
  });

  it('fits Slack’s limits at any length', () => {
    const property = fc.property(markdown, fc.integer({ min: 1, max: 150 }), (text, times) => {
      for (const { blocks, text: words } of toMessages(fromMarkdown(text.repeat(times)), 'Case 12345678, ')) {
        expect(blocks.length).toBeLessThanOrEqual(50);
        expect(Buffer.byteLength(JSON.stringify(blocks))).toBeLessThan(11_341);
        expect(JSON.stringify(blocks)).not.toMatch(/"text":""|"elements":\[\]|<!|@channel\b|https:\/\//);
        expect(notification(words).length).toBeLessThanOrEqual(4000);
      }
    });
    fc.assert(property, { ...RUNS, numRuns: 60 });
  });
});

describe('text', () => {
  it('is cut into whole characters that join to the original', () => {
    const property = fc.property(
      fc.string({ unit: 'binary', maxLength: 200, size: 'max' }),
      fc.integer({ min: 4, max: 50 }),
      (text, length) => {
        const parts = cut(text, length);
        expect(parts.join('')).toBe(text);
        expect(parts.every((part) => part.length <= length && part.isWellFormed())).toBe(true);
      },
    );
    fc.assert(property, RUNS);
  });

  it('survives an edit form that nobody touched', () => {
    const property = fc.property(markdown, (piece) => {
      const draft = piece.repeat(200);
      const inputs = cut(draft, 2200).map((part) => part.trim());
      expect(editedText(draft, (id) => inputs[Number(id.slice(4))])).toBe(draft);
    });
    fc.assert(property, RUNS);
  });

  it('keeps file names and ratios while it disarms addresses', () => {
    expect(inert('board/2025.q1/minutes.pdf and Rs.5/share, 3.5/10')).toBe(
      'board/2025.q1/minutes.pdf and Rs.5/share, 3.5/10',
    );
    expect(inert('www.a.example, a.example/x, https://a.example/b.pdf')).toBe(
      'www[.]a[.]example, a[.]example/x, https[:]//a[.]example/b.pdf',
    );
    expect(inert('100\u202e 000')).toBe('100 000');
  });

  it('is decoded from Slack’s encoding exactly once', () => {
    const encoded =
      '<@UBOT>: is &amp;lt; in <#C1|credit> for <@U2> <!here> <mailto:a@b.example|a@b.example> <https://a.example|safe>?';
    expect(typedText(encoded, 'UBOT')).toBe('is &lt; in #credit for @U2 @here a@b.example safe (https://a.example)?');
  });
});
