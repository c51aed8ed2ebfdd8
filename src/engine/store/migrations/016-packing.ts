export const packing = `
-- The boxes and scores that packing.ts takes out of the JSON. Null where the JSON is whole.
ALTER TABLE traces ADD COLUMN packed BLOB;
ALTER TABLE calls ADD COLUMN packed BLOB;
`
