export const callUses = `
-- The embedded models' calls that the runs of an owner have used. An empty key stands for all, where nobody kept track.
CREATE TABLE call_uses (owner TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (owner, key)) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO call_uses SELECT owner, '' FROM runs WHERE settings IS NOT NULL;
`
