import type { ChatRequest } from '../../src/models/chat.js';
import { scriptedModel, type Turn } from './scripted-model.js';

/** A model that plays the same turns for every question, repeating the last for as long as it is asked. */
export function drafting(...turns: (Turn | ((request: ChatRequest, signal: AbortSignal) => Turn | Promise<Turn>))[]) {
  const line = (request: ChatRequest, signal: AbortSignal) => {
    const played = request.messages.filter(
      (message) => message.role === 'assistant' && message.calls.length > 0,
    ).length;
    const turn = turns[Math.min(played, turns.length - 1)];
    return typeof turn === 'function' ? turn(request, signal) : turn;
  };
  return scriptedModel(Array(500).fill(line));
}

/** A turn that waits until the test lets it go. */
export function gate(turn: Turn) {
  let open = () => {};
  let reached = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const waiting = new Promise<void>((resolve) => {
    reached = resolve;
  });
  const play = async () => {
    reached();
    await opened;
    return turn;
  };
  return { play, open, waiting };
}
