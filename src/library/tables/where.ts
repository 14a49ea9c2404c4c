import { PlainError } from '../../domain/errors.js';
import { comparison, comparisonNote, containing, type Operator, type Test } from './conditions.js';
import { type Column, columnNamed, columnNames, isMissing, type Sheet } from './sheet.js';

const QUOTED = /^(?:"([^"]*)"|'((?:[^']|'')*)'|`([^`]*)`|\[([^\]]*)\]|[“‘]([^”’]*)[”’])/;
const COLUMN_END = /\s*[=!<>≤≥≠]|\s+(?:is|not|in|between|contains|like)\b/i;
const VALUE_END = /\s+(?:and|or)\s|\s*(?:&&|\|\|)|$/i;
const OPERATORS: [RegExp, Operator][] = [
  [/^(?:>=|≥)/, '>='],
  [/^(?:<=|≤)/, '<='],
  [/^(?:!==?|<>|≠|is not\b)/i, '!='],
  [/^(?:={1,3}|is\b)/i, '='],
  [/^>/, '>'],
  [/^</, '<'],
];
const MAX_DEPTH = 20;

/** Reads a filter such as `day = Sun and (size >= 2 or tip is missing)`. It is parsed, never run as code. */
export function parseWhere(sheet: Sheet, where: string): { test: Test; notes: string[] } {
  const parser = new Parser(sheet, where);
  return { test: parser.whole(), notes: parser.notes };
}

class Parser {
  readonly notes: string[] = [];
  #rest: string;
  #depth = 0;

  constructor(
    private readonly sheet: Sheet,
    where: string,
  ) {
    this.#rest = where.trim().replace(/^where\s+/i, '');
  }

  whole(): Test {
    const test = this.#anyOf();
    return this.#rest === '' ? test : this.#expected('"and" or "or"');
  }

  #anyOf(): Test {
    const tests = [this.#allOf()];
    while (this.#take(/^(?:or\b|\|\|?)/i)) tests.push(this.#allOf());
    return (row) => tests.some((test) => test(row));
  }

  #allOf(): Test {
    const tests = [this.#term()];
    while (this.#take(/^(?:and\b|&&?)/i)) tests.push(this.#term());
    return (row) => tests.every((test) => test(row));
  }

  #term(): Test {
    if (!this.#knownColumn() && this.#take(/^not\b/i)) return negated(this.#term());
    if (!this.#take(/^\(/)) return this.#condition(columnNamed(this.sheet, this.#columnName()));
    if (++this.#depth > MAX_DEPTH) throw new PlainError(`The filter has brackets more than ${MAX_DEPTH} deep.`);
    const test = this.#anyOf();
    this.#depth--;
    return this.#take(/^\)/) ? test : this.#expected('")"');
  }

  #condition(column: Column): Test {
    const missing: Test = (row) => isMissing(column.cell(row));
    if (this.#take(/^(?:is not|!=|<>)\s*(?:missing|null|empty|blank)\b/i)) return negated(missing);
    if (this.#take(/^(?:is\s+(?:missing|null|empty|blank)|==?\s*null)\b/i)) return missing;
    if (this.#take(/^not\s+(?=in\b|between\b|contains\b|like\b)/i)) return negated(this.#condition(column));
    if (this.#take(/^contains\b/i)) return containing(column, this.#value());
    if (this.#take(/^like\b/i)) return this.#like(column, this.#value());
    if (this.#take(/^in\s*[([]/i)) return this.#list(column);
    if (this.#take(/^between\b/i)) return this.#range(column);
    const [, operator] = OPERATORS.find(([pattern]) => this.#take(pattern)) ?? this.#expected('a comparison');
    return this.#compare(column, operator, this.#value());
  }

  #like(column: Column, pattern: string): Test {
    const part = /^%([^%]*)%$/.exec(pattern)?.[1];
    if (part !== undefined) return containing(column, part);
    return pattern.includes('%')
      ? this.#expected('"contains" in place of "like"')
      : this.#compare(column, '=', pattern);
  }

  #list(column: Column): Test {
    const tests: Test[] = [];
    do tests.push(this.#compare(column, '=', this.#value(/[,)\]]|$/)));
    while (this.#take(/^,/));
    return this.#take(/^[)\]]/) ? (row) => tests.some((test) => test(row)) : this.#expected('")"');
  }

  #range(column: Column): Test {
    const from = this.#compare(column, '>=', this.#value());
    if (!this.#take(/^and\b/i)) this.#expected('"and"');
    const to = this.#compare(column, '<=', this.#value());
    return (row) => from(row) && to(row);
  }

  #compare(column: Column, operator: Operator, value: string): Test {
    const test = comparison(this.sheet, column, operator, value);
    const note = comparisonNote(this.sheet, column, value);
    if (note) this.notes.push(note);
    return test;
  }

  /** A column's own name is matched first, since it may hold brackets or words such as "in". */
  #knownColumn(): string | undefined {
    const opens = (name: string) =>
      this.#rest.toLowerCase().startsWith(name.toLowerCase()) && this.#rest.slice(name.length).search(COLUMN_END) === 0;
    return columnNames(this.sheet)
      .filter(opens)
      .sort((a, b) => b.length - a.length)[0];
  }

  #columnName(): string {
    const known = this.#knownColumn();
    return known ? this.#advance(known.length) : this.#value(COLUMN_END);
  }

  /** Quoted, or bare as far as `end`. Inside brackets a bare value also ends at the closing one. */
  #value(end = this.#depth > 0 ? new RegExp(`\\)|${VALUE_END.source}`, 'i') : VALUE_END): string {
    const quoted = QUOTED.exec(this.#rest);
    if (quoted) {
      this.#advance(quoted[0].length);
      return (quoted.slice(1).find((text) => text !== undefined) ?? '').replaceAll("''", "'");
    }
    const length = this.#rest.search(end);
    if (length <= 0) this.#expected(end === COLUMN_END ? 'a column and a comparison' : 'a value');
    if (/[=<>]|^["']/.test(this.#rest.slice(0, length))) this.#expected('one value, then "and" or "or"');
    return this.#advance(length);
  }

  #take(pattern: RegExp): boolean {
    const match = pattern.exec(this.#rest);
    if (match) this.#advance(match[0].length);
    return match !== null;
  }

  #advance(length: number): string {
    const taken = this.#rest.slice(0, length).trim();
    this.#rest = this.#rest.slice(length).trimStart();
    return taken;
  }

  #expected(what: string): never {
    const place = this.#rest ? `at "${this.#rest}"` : 'at its end';
    throw new PlainError(`The filter needs ${what} ${place}. An example: region = "North and East" and size >= 2`);
  }
}

function negated(test: Test): Test {
  return (row) => !test(row);
}
