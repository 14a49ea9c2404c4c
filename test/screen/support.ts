import { createScreen, type Screen, type ScreenOptions } from '../../src/checks/screen/screen.js';
import { parsePolicy } from '../../src/policy/load.js';

export const screenWith = (yaml: string | null = null, options: Partial<ScreenOptions> = {}) =>
  createScreen({ policy: parsePolicy(yaml, { fill: {} }), embedder: null, useModel: false, ...options });

/** A policy with nothing shipped, so that one layer can be seen alone. */
export const BARE = 'shipped: {rules: false, examples: false}\n';

export const ask = (screen: Screen, question: string, more: Partial<Parameters<Screen['question']>[0]> = {}) =>
  screen.question({ question, thread: [], chat: null, ...more });

export const CAPITAL_VERDICT =
  'A bank has total capital of 1,350 and risk-weighted assets of 10,000. What is its capital adequacy ratio, and does it meet a 9% minimum?';
