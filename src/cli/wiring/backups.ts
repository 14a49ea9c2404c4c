import { resolve, sep } from 'node:path';
import { z } from 'zod';
import { parseRecipients } from '../../audit/backup/encrypted.js';
import type { BackupSchedule } from '../../audit/backup/schedule.js';
import { UsageError } from '../../domain/errors.js';
import { type Environment, homeFolder, readSettings } from '../settings.js';

const SETTINGS = {
  BACKUP_DIR: z.string().optional(),
  BACKUP_RECIPIENT: z.string().optional(),
  BACKUP_HOURS: z.coerce.number().positive().max(8760).default(24),
  BACKUP_KEEP: z.coerce.number().int().min(1).max(10_000).default(14),
};

/** The public keys that backups are encrypted for. */
export function backupRecipients(env: Environment): string[] {
  const { BACKUP_RECIPIENT: text } = readSettings(env, SETTINGS);
  if (text !== undefined) return parseRecipients(text, 'BACKUP_RECIPIENT');
  throw new UsageError('Set BACKUP_RECIPIENT to the public key to encrypt backups for. "audit backup-key" makes one.');
}

/** Null when the bot is to make no backups of its own. */
export function backupScheduleFor(env: Environment): BackupSchedule | null {
  const { BACKUP_DIR, BACKUP_HOURS, BACKUP_KEEP } = readSettings(env, SETTINGS);
  if (BACKUP_DIR === undefined) return null;
  const folder = resolve(BACKUP_DIR);
  if (`${folder}${sep}`.startsWith(`${homeFolder(env)}${sep}`)) {
    throw new UsageError('BACKUP_DIR is inside the home folder, and would be lost with it. Name a folder elsewhere.');
  }
  return { folder, recipients: backupRecipients(env), everyHours: BACKUP_HOURS, keep: BACKUP_KEEP };
}
