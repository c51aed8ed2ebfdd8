export const reviewers: string = `
CREATE TABLE reviewers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(12)))), -- the same in every workspace, whatever the name
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  kind TEXT NOT NULL CHECK (kind IN ('person', 'model', 'settled'))
) STRICT;
INSERT INTO reviewers (id, name, kind) VALUES (1, 'Default reviewer', 'person');
INSERT INTO reviewers (id, key, name, kind) VALUES (2, 'settled', 'Settled', 'settled');

ALTER TABLE taggings ADD COLUMN reviewer_id INTEGER NOT NULL DEFAULT 1;
DROP INDEX taggings_once;
CREATE UNIQUE INDEX taggings_once ON taggings (sample_id, ifnull(run_id, 0), reviewer_id, tag_id);

-- Every tagging now has its row here, whose time decides between two copies of one reviewer's work.
ALTER TABLE reviews ADD COLUMN reviewer_id INTEGER NOT NULL DEFAULT 1;
ALTER TABLE reviews ADD COLUMN changed_at INTEGER NOT NULL DEFAULT 0;
DROP INDEX reviews_once;
CREATE UNIQUE INDEX reviews_once ON reviews (sample_id, ifnull(run_id, 0), reviewer_id);
INSERT INTO reviews (sample_id, run_id) SELECT DISTINCT sample_id, run_id FROM taggings AS t
WHERE NOT EXISTS (SELECT 1 FROM reviews WHERE sample_id = t.sample_id AND ifnull(run_id, 0) = ifnull(t.run_id, 0));

ALTER TABLE tags ADD COLUMN description TEXT NOT NULL DEFAULT '';
INSERT OR IGNORE INTO tags (key, name, colour, scope, digit) VALUES
  ('wrong-instance', 'Wrong instance', '#cc6677', 'result', (SELECT 0 WHERE NOT EXISTS (SELECT 1 FROM tags WHERE digit = 0)));
-- By name, since a tag that was renamed may mean something else by now.
UPDATE tags SET description = CASE name
  WHEN 'Occlusion hallucination' THEN 'The object is partly hidden, and a description invents what cannot be seen.'
  WHEN 'Merged instances' THEN 'One predicted box covers two or more separate objects.'
  WHEN 'Incomplete box' THEN 'The predicted box is on the right object, but covers only a part of it.'
  WHEN 'Inaccurate description' THEN 'A description of a candidate says something that the picture contradicts.'
  WHEN 'No reasoning' THEN 'A language model gave its choice without any reasoning.'
  WHEN 'Vague reasoning' THEN 'The reasoning does not use what the expression says to tell the candidates apart.'
  WHEN 'Wrong rejection' THEN 'The system answered that nothing fits, though the target is there.'
  WHEN 'Ambiguous query' THEN 'The expression fits more than one object in the picture.'
  WHEN 'Wrong label' THEN 'The true box is not on the object that the expression names.'
  WHEN 'Wrong instance' THEN 'The predicted box is on the right kind of object, but on another one than was meant.'
  ELSE '' END;

-- Everything that a report's figures rest on is as it was at the draw.
CREATE TABLE review_sets (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  draw TEXT NOT NULL -- JSON: the filter, the seed, the strata, and the counts that it was drawn from
) STRICT;

CREATE TABLE review_members (
  set_id INTEGER NOT NULL REFERENCES review_sets ON DELETE CASCADE,
  position INTEGER NOT NULL, -- in the queue, from 0
  sample_id INTEGER NOT NULL REFERENCES samples,
  stratum INTEGER NOT NULL, -- its place among the draw's strata
  wrong INTEGER NOT NULL,
  PRIMARY KEY (set_id, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX review_members_by_sample ON review_members (sample_id);

-- Of a run that came in a file, whose dataset may hold only the samples that came with it.
CREATE TABLE shared_splits (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  split TEXT,
  labelled INTEGER NOT NULL -- in the dataset that the run was made on
) STRICT;

-- 'written' or 'edited' while a sample that was written in the app is in no imported file.
ALTER TABLE samples ADD COLUMN draft TEXT;
UPDATE samples SET draft = 'edited'
WHERE origin IS NOT NULL AND dataset_id IN (SELECT id FROM datasets WHERE folder IS NOT NULL);
`
