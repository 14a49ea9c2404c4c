import type { AssistantMessage, ChatRequest, Message } from './chat.js';
import { replaceIdentifiers } from './identifiers.js';

/**
 * Swaps account, card, PAN and Aadhaar numbers for placeholders such as [CARD-1], and swaps them back in replies, so
 * that tools and the evidence check see the real ones. One mask serves one case, and a number keeps its placeholder.
 */
export class Mask {
  readonly #placeholders = new Map<string, string>();
  /** Text that was sent once must be sent the same way again, whatever has been learnt since. */
  readonly #sent = new Map<string, string>();

  hide(request: ChatRequest): ChatRequest {
    const messages = request.messages.map((message) => rewrite(message, (text) => this.#hideText(text)));
    return { ...request, system: this.#hideText(request.system), messages };
  }

  reveal(message: AssistantMessage): AssistantMessage {
    const originals = new Map([...this.#placeholders].map(([original, name]) => [name, original]));
    // A model may drop the brackets.
    const placeholder = /\[([A-Z]+-\d+)\]|\b([A-Z]+-\d+)\b/g;
    return rewrite(message, (text) =>
      text.replace(placeholder, (all, name, bare) => originals.get(name ?? bare) ?? all),
    );
  }

  #hideText(text: string): string {
    const hidden =
      this.#sent.get(text) ?? this.#hideKnown(replaceIdentifiers(text, (found, kind) => this.#name(found, kind)));
    this.#sent.set(text, hidden);
    return hidden;
  }

  /** A number that was known by its label can come back without it, as in a tool's result. */
  #hideKnown(text: string): string {
    if (this.#placeholders.size === 0) return text;
    const known = new RegExp(`(?<!\\d)(?:${[...this.#placeholders.keys()].join('|')})(?!\\d)`, 'g');
    return text.replace(known, (found) => `[${this.#placeholders.get(found)}]`);
  }

  #name(original: string, kind: string): string {
    if (!this.#placeholders.has(original)) this.#placeholders.set(original, `${kind}-${this.#placeholders.size + 1}`);
    return `[${this.#placeholders.get(original)}]`;
  }
}

/** `raw` is left alone: the provider wrote it, so it holds only placeholders. */
function rewrite<M extends Message>(message: M, change: (text: string) => string): M {
  if (message.role !== 'assistant') return { ...message, text: change(message.text) };
  const calls = message.calls.map((call) => ({ ...call, arguments: change(call.arguments) }));
  return { ...message, text: change(message.text), calls };
}
