import { PlainError } from '../../../domain/errors.js';
import { containerOf, markupOf, refuseSignInPage } from '../bytes.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';

/** Many systems export a web page under the name .doc, which Word opens. A true Word 97 file is refused. */
export function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  if (containerOf(bytes) === 'zip') return job.read('file.docx', bytes);
  const markup = markupOf(bytes);
  if (markup === 'mime') return job.read('file.mht', bytes);
  if (markup !== 'html') throw new PlainError('The old Word format is not read. Save the file as .docx or PDF.');
  refuseSignInPage(bytes);
  return job.read('file.html', bytes);
}
