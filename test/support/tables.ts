import { analyse } from '../../src/library/tables/analyse.js';
import { TableQuery } from '../../src/library/tables/query.js';
import { readTable } from '../../src/library/tables/read-table.js';

export async function analyseFile(name: string, bytes: Uint8Array, query: unknown) {
  return analyse(await readTable(name, bytes), TableQuery.parse(query));
}
