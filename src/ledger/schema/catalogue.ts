/** The library's documents, and the versions that have left it but can still be cited. */
export const CATALOGUE_SCHEMA = `
  CREATE TABLE documents (
    revision INTEGER PRIMARY KEY AUTOINCREMENT,
    source TEXT NOT NULL UNIQUE,
    body TEXT NOT NULL
  ) STRICT;

  CREATE TABLE retired_versions (
    sha256 TEXT PRIMARY KEY,
    body TEXT NOT NULL
  ) STRICT;
`;
