export const savedColumns: string = `
-- The filters' columns of a large dataset or run, as of a revision of the change log. Any row may be deleted.
CREATE TABLE saved_columns (
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  build TEXT NOT NULL, -- of the code that derived them
  revision INTEGER NOT NULL,
  columns BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX saved_columns_once ON saved_columns (dataset_id, ifnull(run_id, 0));
`
