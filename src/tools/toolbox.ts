import { z } from 'zod';
import { messageOf, PlainError } from '../domain/errors.js';
import type { Step } from '../domain/research.js';
import type { Chat, ToolDefinition } from '../models/chat.js';
import { analyseTable } from './analyse-table.js';
import { decodeArguments, parseArguments } from './arguments.js';
import { calculateTool } from './calculate.js';
import { calculateRatioTool } from './calculate-ratio.js';
import { compareDocumentsTool } from './compare-documents.js';
import { findInDocumentTool } from './find-in-document.js';
import { listDocumentsTool } from './list-documents.js';
import { outlineDocumentTool } from './outline-document.js';
import { readPageTool } from './read-page.js';
import { searchDocumentsTool } from './search-documents.js';
import { summariseSectionTool } from './summarise-section.js';
import type { Tool, ToolContext } from './tool.js';

export const TOOLS: readonly Tool[] = [
  searchDocumentsTool,
  readPageTool,
  summariseSectionTool,
  findInDocumentTool,
  outlineDocumentTool,
  compareDocumentsTool,
  listDocumentsTool,
  calculateRatioTool,
  calculateTool,
  analyseTable,
];

/** Only the keywords that every provider takes, and one type. Bounds cost tokens, and are checked when a call is run. */
const offeredField = z.object({
  type: z.union([z.string(), z.array(z.string()).transform(([first]) => first)]).optional(),
  anyOf: z.unknown().optional(),
  enum: z.array(z.string()).optional(),
  items: z.unknown().optional(),
  properties: z.unknown().optional(),
  description: z.string().optional(),
});

const offeredSchema = z.object({
  type: z.literal('object'),
  properties: z.record(z.string(), offeredField),
  required: z.array(z.string()).optional(),
});

export const TOOL_DEFINITIONS: readonly ToolDefinition[] = TOOLS.map(({ name, description, schema }) => ({
  name,
  description,
  parameters: offeredSchema.parse(z.toJSONSchema(schema, { io: 'input' })),
}));

/** Carries a failure of the model, or of the record, past the handler that turns a tool's own failures into text. */
class ChatFailed extends Error {}

/** Runs one call. `given` is an object or JSON text. Only a failure of `chat` is thrown; all else is an error result. */
export async function runTool(name: string, given: unknown, context: ToolContext): Promise<Step> {
  const args = decodeArguments(given);
  const chat: Chat = (request) => context.chat(request).catch((cause) => Promise.reject(new ChatFailed('', { cause })));
  try {
    const tool = toolNamed(name);
    const result = await tool.run(parseArguments(tool.schema, args), { ...context, chat });
    const { text, passages = [], calculation = null, modelWritten = false, coverage } = result;
    return {
      tool: name,
      arguments: args,
      result: text,
      isError: false,
      passages,
      calculation,
      modelWritten,
      ...(coverage && { coverage }),
    };
  } catch (error) {
    if (error instanceof ChatFailed) throw error.cause;
    return failedStep(name, args, messageOf(error));
  }
}

export function failedStep(tool: string, args: unknown, cause: string): Step {
  const result = `Error: ${cause}`;
  return { tool, arguments: args, result, isError: true, passages: [], calculation: null, modelWritten: false };
}

function toolNamed(name: string): Tool {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (tool) return tool;
  throw new PlainError(`Unknown tool "${name}". The tools are: ${TOOLS.map((known) => known.name).join(', ')}.`);
}
