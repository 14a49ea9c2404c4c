const NOTHING = '–';

export function count(n: number): string {
  return n.toLocaleString('en-US');
}

export function percent(part: number, whole: number): string {
  return whole === 0 ? NOTHING : `${((100 * part) / whole).toFixed(1)}%`;
}

export function dollars(amount: number): string {
  const digits = amount > 0 && amount < 0.1 ? 4 : 2;
  return `$${amount.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

export function duration(seconds: number | undefined): string {
  if (seconds === undefined) return NOTHING;
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${(seconds / 3600).toFixed(1)} h` : `${(seconds / 86_400).toFixed(1)} days`;
}

/** By nearest rank, so the result is a value that occurred. */
export function quantile(values: readonly number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** The 95% Wilson interval, which stays honest for the small samples of a spot check. */
export function likelyRange(hits: number, trials: number): string {
  const z = 1.96;
  const centre = hits + z ** 2 / 2;
  const margin = z * Math.sqrt((hits * (trials - hits)) / trials + z ** 2 / 4);
  const whole = trials + z ** 2;
  return `${percent(Math.max(0, centre - margin), whole)} to ${percent(centre + margin, whole)}`;
}
