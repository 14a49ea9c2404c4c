import { PlainError } from '../../domain/errors.js';
import { readDigits } from '../../domain/numbers.js';

interface Bracket {
  /** The function that it opens; empty for plain grouping. */
  name: string;
  /** Holds a comma or semicolon that can only part arguments. */
  parted: boolean;
}

const PIECE = /(?<name>[a-z_]{0,12}) ?[([]|(?<close>[)\]])|(?<run>[\d.]+(?:,[\d.]+)*)|[,;]/gi;
const LISTS = /^(?:sum|min|max|avg|average|mean)$/;
const PAIRS = /^(?:round|pow|(?:working_)?days|days_?between)$/;
const COULD_GROUP = /(?:^|,)[1-9]\d{0,2},\d{3}(?!\d)/;

/**
 * Inside a function's brackets, a comma between digits may group them or part two arguments. This puts a space after
 * each that parts arguments, and refuses where both readings are possible.
 */
export function settleCommas(text: string): string {
  const open: Bracket[] = [];
  const owners = new Map<number, Bracket>();
  for (const { groups = {}, index } of text.matchAll(PIECE)) {
    const bracket = open.at(-1);
    if (groups.name !== undefined) open.push({ name: groups.name.toLowerCase(), parted: false });
    else if (groups.close) open.pop();
    else if (bracket && groups.run) owners.set(index, bracket);
    else if (bracket) bracket.parted = true;
  }
  return text.replace(/[\d.]+(?:,[\d.]+)*/g, (run, index: number) => {
    const bracket = owners.get(index);
    return bracket && run.includes(',') ? settle(run, bracket) : run;
  });
}

function settle(run: string, { name, parted }: Bracket): string {
  if (PAIRS.test(name)) return parted || readDigits(run) ? run : run.replace(/,(?=[^,]*$)/, ', ');
  if (!LISTS.test(name)) return run;
  const hasLeadingZero = /,0\d/.test(run);
  if (readDigits(run) && (parted || hasLeadingZero)) return run;
  if (!COULD_GROUP.test(run) && !hasLeadingZero && !(parted && /^\d+,\d+$/.test(run))) return run.replaceAll(',', ', ');
  throw new PlainError(
    `"${run}" in ${name}() is ambiguous: it may be one number or several. Put a space after each comma between values.`,
  );
}
