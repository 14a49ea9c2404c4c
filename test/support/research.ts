import { type Assignment, startResearch } from '../../src/agent/agent.js';
import type { ModelCall, Step } from '../../src/domain/research.js';
import type { Model } from '../../src/models/chat.js';
import { paperShelf } from './paper-shelf.js';

export const BRIEFING = {
  today: '2026-12-25',
  firm: 'A small finance bank in India.',
  askInstead: 'the compliance team',
};

const PAGES = {
  'capital.pdf': ['The minimum ratio is 9%.', 'The buffer is 2.5%.'],
  'travel.pdf': ['Meals are ₹1,200 a day.'],
};

/** Starts the agent on a model, and keeps what it records. */
export function researchWith(model: Model, given: Partial<Assignment> = {}, signal = new AbortController().signal) {
  const calls: ModelCall[] = [];
  const steps: Step[] = [];
  const research = startResearch({
    chat: model.open({ signal, record: (call) => calls.push(call) }),
    shelf: paperShelf(PAGES),
    question: 'What is the minimum ratio?',
    history: [],
    briefing: BRIEFING,
    maxSteps: 6,
    onStep: (step) => steps.push(step),
    ...given,
  });
  return { ...research, calls, steps };
}
