import { IANAZone } from 'luxon';
import { z } from 'zod';
import { OUTCOMES } from '../filter.js';
import { baseManifest } from '../signed-folder.js';

export const EVENTS_FILE = 'events.jsonl';
export const TEXTS_FILE = 'texts.jsonl';

export const exportManifest = baseManifest.extend({
  kind: z.literal('export'),
  madeBy: z.object({ id: z.string(), name: z.string() }).nullable(),
  filter: z.object({
    from: z.iso.date().optional(),
    to: z.iso.date().optional(),
    user: z.string().optional(),
    channel: z.string().optional(),
    outcome: z.enum(OUTCOMES).optional(),
    about: z.string().optional(),
    cites: z.string().optional(),
    timeZone: z.string().refine((zone) => IANAZone.isValidZone(zone)),
  }),
  /** Present if it holds only the chain from this place to `head`, and the cases that were asked in its period. */
  slice: z.object({ after: z.object({ seq: z.int(), hash: z.string() }) }).optional(),
  /** What was wrong with the ledger when the export was made. */
  problems: z.array(z.string()),
  /** Texts that may quote a case outside the filter. */
  withheldTexts: z.array(z.string()),
  /** Events of format 1 that held such text in their bodies, and are shown redacted. */
  withheldEvents: z.array(z.int()).default([]),
  /** In the order asked, each with the number of its last event. */
  cases: z.array(z.object({ id: z.string(), last: z.int() })),
});

export type ExportManifest = z.infer<typeof exportManifest>;
