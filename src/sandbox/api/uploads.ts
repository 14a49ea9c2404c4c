import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { HttpError, readBody } from '../http.js';
import { type Arguments, fromJson, readArguments } from '../rules/arguments.js';
import { readBlocks } from '../rules/message.js';
import { SlackError } from '../slack-error.js';
import { infoOf, MAX_FILE_BYTES, newFile, type StoredFile } from '../workspace/files.js';
import { newId } from '../workspace/ids.js';
import type { Wire } from '../workspace/wire.js';
import { PEOPLE } from '../workspace-seed.js';
import { type Installation, joinedChannel, type Methods, optionalText, TIER } from './method.js';

const startSchema = z.object({ filename: z.string().min(1), length: z.coerce.number().int().min(1) });
const filesSchema = z.array(z.object({ id: z.string(), title: z.string().optional() })).min(1);
const COMMENT_TREATMENT = { unfurls: true, linksNames: false, linksUrls: true };

/** A file arrives in three requests: ask for an address, send the bytes there, then share it. */
export class Uploads {
  private readonly pending = new Map<string, { name: string; bytes?: Buffer }>();

  readonly methods: Methods = {
    'files.getUploadURLExternal': { scope: 'files:write', perMinute: TIER[4], run: this.start.bind(this) },
    'files.completeUploadExternal': { scope: 'files:write', perMinute: TIER[4], run: this.complete.bind(this) },
    'files.delete': {
      scope: 'files:write',
      perMinute: TIER[3],
      run({ file }, { workspace }) {
        if (!workspace.files.has(String(file))) throw new SlackError('file_not_found');
        if (workspace.directory.restrictions.noDeletes) throw new SlackError('cant_delete_file');
        workspace.removeFile(String(file));
        return {};
      },
    },
  };

  async receive(id: string, request: IncomingMessage): Promise<void> {
    const upload = this.pending.get(id);
    if (!upload) throw new HttpError(404, 'No upload is waiting at this address.');
    const body = await readBody(request, MAX_FILE_BYTES);
    const type = request.headers['content-type'] ?? '';
    upload.bytes = type.startsWith('multipart/form-data') ? await fileInForm(body, type) : body;
  }

  private start(args: Arguments, { url, workspace }: Installation): Wire {
    if (workspace.directory.restrictions.noUploads) throw new SlackError('file_uploads_disabled');
    const { filename, length } = readArguments(startSchema, args);
    if (length > MAX_FILE_BYTES) throw new SlackError('file_upload_size_restricted');
    const id = newId('F');
    this.pending.set(id, { name: filename });
    return { file_id: id, upload_url: `${url}upload/${id}` };
  }

  private complete(args: Arguments, { workspace }: Installation): Wire {
    const files = readArguments(filesSchema, fromJson(args.files)).map(({ id, title }) => this.uploaded(id, title));
    if (args.channel_id) {
      const place = { channel: joinedChannel(workspace, args.channel_id).id, threadTs: optionalText(args.thread_ts) };
      const content = { text: optionalText(args.initial_comment) ?? '', blocks: readBlocks(args.blocks), files };
      workspace.post({ ...place, ...content, user: PEOPLE.bot }, COMMENT_TREATMENT);
    }
    for (const file of files) {
      workspace.files.set(file.id, file);
      this.pending.delete(file.id);
    }
    return { files: files.map(infoOf) };
  }

  private uploaded(id: string, title: string | undefined): StoredFile {
    const upload = this.pending.get(id);
    if (!upload?.bytes) throw new SlackError('file_not_found');
    return newFile(upload.name, upload.bytes, id, title);
  }
}

async function fileInForm(body: Buffer, type: string): Promise<Buffer> {
  const form = await new Response(body, { headers: { 'content-type': type } }).formData();
  const file = [...form.values()].find((value) => typeof value !== 'string');
  if (!file) throw new HttpError(400, 'The form holds no file.');
  return Buffer.from(await file.arrayBuffer());
}
