import { isDeepStrictEqual } from 'node:util';
import type { Step } from '../domain/research.js';
import type { ToolCall } from '../models/chat.js';
import { decodeArguments } from '../tools/arguments.js';
import type { ToolContext } from '../tools/tool.js';
import { failedStep, runTool } from '../tools/toolbox.js';

export const MAX_CALLS_IN_A_REPLY = 16;
const MAX_NAME_CHARACTERS = 64;

/** Runs a call, unless it repeats one that worked: small models loop, and a second copy would fill their context. */
export async function act(call: ToolCall, earlier: readonly Step[], context: ToolContext): Promise<Step> {
  const name = toolName(call);
  const args = decodeArguments(call.arguments);
  const same = earlier.find((step) => !step.isError && step.tool === name && isDeepStrictEqual(step.arguments, args));
  if (!same) return runTool(name, args, context);
  return { ...same, result: 'You already made this call, and its result is above. Answer now, or try another call.' };
}

/** A call past the cap is not run, but providers insist that it is answered. */
export function skip(call: ToolCall): Step {
  return failedStep(toolName(call), {}, `Not run: make at most ${MAX_CALLS_IN_A_REPLY} calls in one reply.`);
}

function toolName(call: ToolCall): string {
  return call.name.slice(0, MAX_NAME_CHARACTERS).toWellFormed();
}
