import { fileURLToPath } from 'node:url';

/** A file that ships with the package, such as an asset under src/ or a worker under dist/. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
