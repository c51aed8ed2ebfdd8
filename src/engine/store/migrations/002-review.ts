/** Moves one thing to the end of the change log. An upsert would yield to the conflict clause of the outer statement. */
const touch = (kind: string, id: string): string => `
  DELETE FROM changes WHERE kind = '${kind}' AND id = ${id};
  INSERT INTO changes (kind, id) VALUES ('${kind}', ${id});`

const logChanges = (table: string, events: string[], kind: string, column: string): string =>
  events
    .map((event) => {
      const [verb] = event.toLowerCase().split(' ')
      const row = verb === 'delete' ? 'old' : 'new'
      return `CREATE TRIGGER log_${table}_${verb} AFTER ${event} ON ${table} BEGIN ${touch(kind, `${row}.${column}`)} END;`
    })
    .join('\n')

const EVERY_EVENT = ['INSERT', 'UPDATE', 'DELETE']

/** What the models and the pipeline wrote. Prompts are left out: their words are in every trace. */
const INDEX_TRACE = `
  DELETE FROM trace_words WHERE rowid = (new.run_id << 32) + new.sample_id;
  INSERT INTO trace_words (rowid, text)
  SELECT (new.run_id << 32) + new.sample_id, group_concat(text, ' ') FROM (
    SELECT new.trace ->> 'caption' AS text
    UNION SELECT new.trace ->> '$.error.message'
    UNION SELECT new.trace ->> '$.selection.explanation'
    UNION SELECT value FROM json_each(new.trace, '$.concepts')
    UNION SELECT value FROM json_each(new.trace, '$.selection.steps')
    UNION SELECT value ->> 'description' FROM json_each(new.trace, '$.candidates')
    UNION SELECT value ->> 'text' FROM json_each(new.trace, '$.notes')
    UNION SELECT concat_ws(' ', value ->> 'thinking', value ->> 'reply') FROM json_each(new.trace, '$.calls')
  );`

export const review: string = `
CREATE TABLE tags (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(12)))), -- the same in every workspace, whatever the name
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  colour TEXT NOT NULL, -- #rrggbb
  scope TEXT NOT NULL CHECK (scope IN ('sample', 'result')),
  digit INTEGER UNIQUE CHECK (digit BETWEEN 0 AND 9),
  archived INTEGER NOT NULL DEFAULT 0
) STRICT;

INSERT INTO tags (key, name, colour, scope, digit) VALUES
  ('occlusion-hallucination', 'Occlusion hallucination', '#8577e0', 'result', 1),
  ('merged-instances', 'Merged instances', '#0072b2', 'result', 2),
  ('incomplete-box', 'Incomplete box', '#56b4e9', 'result', 3),
  ('inaccurate-description', 'Inaccurate description', '#e69f00', 'result', 4),
  ('no-reasoning', 'No reasoning', '#8a94a3', 'result', 5),
  ('vague-reasoning', 'Vague reasoning', '#999933', 'result', 6),
  ('wrong-rejection', 'Wrong rejection', '#cc79a7', 'result', 7),
  ('ambiguous-query', 'Ambiguous query', '#009e73', 'sample', 8),
  ('wrong-label', 'Wrong label', '#d55e00', 'sample', 9);

-- run_id is null for a tag of the sample scope, which shows in every run.
CREATE TABLE taggings (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  tag_id INTEGER NOT NULL REFERENCES tags
) STRICT;
CREATE UNIQUE INDEX taggings_once ON taggings (sample_id, ifnull(run_id, 0), tag_id);
CREATE INDEX taggings_by_run ON taggings (run_id);

-- run_id is null for a review made with no run chosen.
CREATE TABLE reviews (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  run_id INTEGER REFERENCES runs ON DELETE CASCADE,
  reviewed INTEGER NOT NULL DEFAULT 0,
  note TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE UNIQUE INDEX reviews_once ON reviews (sample_id, ifnull(run_id, 0));
CREATE INDEX reviews_by_run ON reviews (run_id);

CREATE TABLE views (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL UNIQUE COLLATE NOCASE,
  dataset_id INTEGER NOT NULL REFERENCES datasets ON DELETE CASCADE,
  filter TEXT NOT NULL
) STRICT;

-- The last change to each dataset, run and sample, by any process: what keeps the filters' index in step.
CREATE TABLE changes (
  revision INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  id INTEGER NOT NULL,
  UNIQUE (kind, id)
) STRICT;
${logChanges('samples', EVERY_EVENT, 'dataset', 'dataset_id')}
${logChanges('images', ['UPDATE OF width, height'], 'dataset', 'dataset_id')}
${logChanges('results', ['INSERT', 'DELETE'], 'run', 'run_id')}
${logChanges('results', ['UPDATE'], 'sample', 'sample_id')}
${logChanges('corrections', EVERY_EVENT, 'sample', 'sample_id')}
${logChanges('taggings', EVERY_EVENT, 'sample', 'sample_id')}
${logChanges('reviews', EVERY_EVENT, 'sample', 'sample_id')}

-- The row id is the run's id above the sample's 32 bits, so that one run is one range.
CREATE VIRTUAL TABLE trace_words USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'porter unicode61');
CREATE TRIGGER index_trace_insert AFTER INSERT ON traces BEGIN ${INDEX_TRACE} END;
CREATE TRIGGER index_trace_update AFTER UPDATE ON traces BEGIN ${INDEX_TRACE} END;
CREATE TRIGGER index_trace_delete AFTER DELETE ON traces BEGIN
  DELETE FROM trace_words WHERE rowid = (old.run_id << 32) + old.sample_id;
END;
`
