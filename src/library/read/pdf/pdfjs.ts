// Loads pdf.js to run on this thread. Its version is pinned, since the layout of its operator lists may change.
import type { PDFWorker } from 'pdfjs-dist';

const WORKER_MODULE: string = 'pdfjs-dist/legacy/build/pdf.worker.mjs';

const [nativePush, nativeParse] = [Array.prototype.push, JSON.parse];
export const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
const parser: { WorkerMessageHandler: { initializeFromPort(port: DirectPort): void } } = await import(WORKER_MODULE);
// pdf.js swaps these for slower polyfills across the whole thread, to mend corner cases that it never meets.
Array.prototype.push = nativePush;
JSON.parse = nativeParse;

interface Message {
  chunk?: { fnArray?: unknown[]; argsArray?: unknown[] };
}

type Listener = (event: { data: Message }) => void;

/** Joins pdf.js's two halves without cloning every glyph, which takes a fifth of the time. Only drawing alters them. */
class DirectPort {
  private readonly listeners: Listener[] = [];

  addEventListener(_: string, listener: Listener): void {
    this.listeners.push(listener);
  }

  postMessage(message: Message): void {
    const { fnArray, argsArray } = message.chunk ?? {};
    // The sender empties these two lists and uses them again.
    const chunk = { ...message.chunk, fnArray: fnArray?.slice(), argsArray: argsArray?.slice() };
    const data = fnArray ? { ...message, chunk } : message;
    queueMicrotask(() => {
      for (const listener of this.listeners) listener({ data });
    });
  }
}

export function startReadingWorker(): PDFWorker {
  const port = new DirectPort();
  parser.WorkerMessageHandler.initializeFromPort(port);
  return pdfjs.PDFWorker.create({ port, verbosity: pdfjs.VerbosityLevel.ERRORS });
}
