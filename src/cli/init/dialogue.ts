import { createInterface, type Interface } from 'node:readline';
import { Writable } from 'node:stream';
import { PlainError, UsageError } from '../../domain/errors.js';
import { tell } from '../output.js';

export interface Question<T> {
  text: string;
  /** The answer from a flag, which is then not asked for. */
  given: string | undefined;
  /** What an empty answer means. With none, it skips the question. */
  usual?: string;
  /** It is not shown as it is typed. */
  secret?: boolean;
  /** Throws a PlainError for an answer that will not do. */
  read(answer: string): T | Promise<T>;
}

/** Asks at a terminal. With no input, flags are the only answers, and a wrong one ends the command. */
export class Dialogue {
  private readonly terminal: { prompter: Interface; lines: AsyncIterator<string> } | null = null;
  private hidden = false;

  constructor(
    input: NodeJS.ReadableStream | null,
    private readonly force: boolean,
  ) {
    if (!input) return;
    const output = new Writable({
      write: (chunk, _encoding, done) => {
        if (!this.hidden) process.stderr.write(chunk);
        done();
      },
    });
    // With no history, the up arrow cannot bring back a secret.
    const prompter = createInterface({ input, output, terminal: 'isTTY' in input, historySize: 0 });
    this.terminal = { prompter, lines: prompter[Symbol.asyncIterator]() };
  }

  /** Null if it was skipped. At a terminal, a wrong answer is explained and asked for again. */
  async ask<T>({ text, given, usual, secret, read }: Question<T>): Promise<T | null> {
    const prompt = `${text}${usual ? ` [${usual}]` : ''}: `;
    for (let typed = given ?? (await this.readLine(prompt, secret)); ; typed = await this.readLine(prompt, secret)) {
      const answer = typed.trim() || usual;
      try {
        return answer ? await read(answer) : null;
      } catch (error) {
        if (!(this.terminal && error instanceof PlainError)) throw error;
        tell(`  ${error.message}`);
      }
    }
  }

  /** Whether something that is already there may be replaced. A run from flags stops, unless it has --force. */
  async mayReplace(what: string): Promise<boolean> {
    if (this.force) return true;
    if (!this.terminal) throw new UsageError(`This would replace ${what}, which was kept. Add --force to replace it.`);
    return /^y(es)?$/i.test((await this.readLine(`Replace ${what}? [y/N]: `)).trim());
  }

  close(): void {
    this.terminal?.prompter.close();
  }

  private async readLine(prompt: string, secret = false): Promise<string> {
    if (!this.terminal) return '';
    this.terminal.prompter.setPrompt(prompt);
    this.terminal.prompter.prompt();
    this.hidden = secret;
    const { done, value } = await this.terminal.lines.next();
    this.hidden = false;
    if (secret || done) tell('');
    if (done) throw new PlainError('Stopped. Run “countersign init” again to go on from what is saved.');
    return value;
  }
}
