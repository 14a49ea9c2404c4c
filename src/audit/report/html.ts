/** Text that is already HTML. Anything else is escaped on its way into a page. */
export class Html {
  constructor(readonly source: string) {}
}

export type Content = Html | string | number | null | undefined | false | readonly Content[];

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part + render(values[index])).join(''));
}

function render(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (content === null || content === undefined || content === false) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A heading that starts with # marks a column of figures, which is aligned to the right. */
export function table(headings: readonly string[], rows: readonly Content[][], whenEmpty = 'None.'): Html {
  if (rows.length === 0) return html`<p class="none">${whenEmpty}</p>`;
  const kind = (column: number): string => (headings[column]?.startsWith('#') ? 'figure' : 'words');
  return html`<div class="scroll"><table>
    <thead><tr>${headings.map((text, i) => html`<th scope="col" class="${kind(i)}">${text.replace(/^#/, '')}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map((cell, i) => html`<td class="${kind(i)}">${cell}</td>`)}</tr>`)}</tbody>
  </table></div>`;
}

export function shortHash(hash: string): Html {
  return html`<code title="${hash}">${hash.slice(0, 12)}</code>`;
}
