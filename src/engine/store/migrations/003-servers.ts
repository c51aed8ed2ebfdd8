export const servers: string = `
CREATE TABLE servers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE,
  base_url TEXT NOT NULL UNIQUE, -- a run finds its key by this
  key_source TEXT NOT NULL CHECK (key_source IN ('none', 'environment', 'encrypted', 'memory')),
  key_variable TEXT,
  encrypted_key BLOB, -- by the system's keychain
  concurrency INTEGER NOT NULL,
  prices TEXT NOT NULL,
  models TEXT NOT NULL DEFAULT '[]',
  tested_model TEXT
) STRICT;
`
