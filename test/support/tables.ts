import { ReadJob } from '../../src/library/read/read-file.js';
import { analyse } from '../../src/library/tables/analyse.js';
import { TableQuery } from '../../src/library/tables/query.js';
import { tableOf } from '../../src/library/tables/read-table.js';

export async function analyseFile(name: string, bytes: Uint8Array, query: unknown) {
  return analyse(tableOf(await new ReadJob().readGrids(name, bytes)), TableQuery.parse(query));
}
