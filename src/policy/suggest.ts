/** A sentence that offers the likeliest choice for a mistyped name, or else all of them. */
export function suggest(typed: string, choices: readonly string[]): string {
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  const wanted = letters(typed).slice(0, 40);
  const [best] = choices
    .map((choice) => {
      const contained = wanted.length > 3 && letters(choice).includes(wanted);
      return { choice, distance: contained ? 1 : editDistance(wanted, letters(choice)) };
    })
    .sort((a, b) => a.distance - b.distance);
  const close = best !== undefined && best.distance <= Math.max(2, wanted.length / 4);
  return close ? `Did you mean "${best.choice}"?` : `Choose from: ${choices.join(', ')}.`;
}

export function editDistance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = (above[j] ?? 0) + (a[i] === b[j] ? 0 : 1);
      row.push(Math.min(swap, (above[j + 1] ?? 0) + 1, (row[j] ?? 0) + 1));
    }
    above = row;
  }
  return above[b.length] ?? 0;
}
