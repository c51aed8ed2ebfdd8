export const embeddings: string = `
-- How images and their targets look to the matcher, in 8 bits a number. Any row may be deleted and made again.
CREATE TABLE embeddings (
  id INTEGER PRIMARY KEY,
  image_id INTEGER NOT NULL REFERENCES images ON DELETE CASCADE,
  target TEXT NOT NULL, -- a sample's truth as it is stored, or '' for the whole image
  cluster INTEGER,
  vector BLOB NOT NULL,
  UNIQUE (image_id, target)
) STRICT;
CREATE TRIGGER forget_embeddings AFTER UPDATE OF path ON images WHEN old.path <> new.path BEGIN
  DELETE FROM embeddings WHERE image_id = new.id;
END;

CREATE TABLE description_embeddings (description TEXT PRIMARY KEY, vector BLOB NOT NULL) STRICT;
`
