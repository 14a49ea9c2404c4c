import type { CaseContext } from '../domain/attachments.js';
import type { Exchange, Step } from '../domain/research.js';
import type { Shelf } from '../library/shelf.js';
import type { Chat, ToolCall } from '../models/chat.js';
import { LAST_REPLY, withContext } from '../models/markup.js';
import { TOOL_DEFINITIONS } from '../tools/toolbox.js';
import { act, MAX_CALLS_IN_A_REPLY, skip } from './act.js';
import { describeCoverage, describeLinks } from './cautions.js';
import { type Outcome, outcomeOf, outOfSteps } from './outcome.js';
import { type Briefing, openingMessages, revisionRequest, systemPrompt } from './prompt.js';

export type { Briefing, Outcome };

export interface Assignment {
  chat: Chat;
  shelf: Shelf;
  question: string;
  history: readonly Exchange[];
  /** The files and colleagues' messages that came with the question. */
  context?: CaseContext | null;
  briefing: Briefing;
  maxSteps: number;
  /** If it throws, the run ends with that error. */
  onStep: (step: Step) => void;
}

export interface Research {
  answer(): Promise<Outcome>;
  /** Sends the draft back. A revision has the rounds that `answer` left of `maxSteps`, and always at least one. */
  revise(findings: readonly string[]): Promise<Outcome>;
  /** What code knows of a draft's limits. They tell of its findings, so they are shown only with it. */
  cautions(draft: string): string[];
}

/** Reason, act, observe. The conversation is only ever appended to, since providers bind their reasoning to it. */
export function startResearch(assignment: Assignment): Research {
  const { chat, shelf, question, history, context, briefing, maxSteps, onStep } = assignment;
  const system = systemPrompt(briefing, maxSteps);
  const messages = openingMessages(history, context ? withContext(question, context) : question);
  const steps: Step[] = [];
  let rounds = 0;
  let hurried = false;

  async function loop(): Promise<Outcome> {
    do {
      rounds += 1;
      const reply = await chat({ purpose: 'agent', system, messages: [...messages], tools: TOOL_DEFINITIONS });
      const { calls } = reply.message;
      messages.push(reply.message);
      if (reply.stop !== 'done' || calls.length === 0) return outcomeOf(reply);
      for (const [index, call] of calls.entries()) {
        const step = index < MAX_CALLS_IN_A_REPLY ? await take(call) : skip(call);
        const warn = rounds === maxSteps - 1 && index === calls.length - 1;
        hurried ||= warn;
        const text = warn ? step.result + LAST_REPLY : step.result;
        messages.push({ role: 'tool', callId: call.id, name: step.tool, text, isError: step.isError });
      }
    } while (rounds < maxSteps);
    return outOfSteps(maxSteps, steps);
  }

  async function take(call: ToolCall): Promise<Step> {
    const step = await act(call, steps, { shelf, chat, calendar: briefing.calendar });
    steps.push(step);
    onStep(step);
    return step;
  }

  return {
    answer: loop,
    cautions(draft) {
      const answer = { question, draft, steps, shelf };
      const limit = hurried ? [`I used all ${maxSteps} of my steps, so the answer may be incomplete.`] : [];
      return [...describeLinks(answer), ...describeCoverage(answer), ...limit];
    },
    revise(findings) {
      messages.push(revisionRequest(findings));
      return loop();
    },
  };
}
