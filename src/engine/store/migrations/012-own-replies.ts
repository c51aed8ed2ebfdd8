import type { Database } from 'better-sqlite3'

const SCHEMA = `
-- The key of a server's reply in "calls" starts with its owner. The runs of one experiment share one.
ALTER TABLE runs ADD COLUMN owner TEXT NOT NULL DEFAULT '';
UPDATE runs SET owner = lower(hex(randomblob(8))) || ' ';

ALTER TABLE runs ADD COLUMN in_flight INTEGER NOT NULL DEFAULT 0; -- what a killed process leaves here is unanswered too
ALTER TABLE runs ADD COLUMN unanswered INTEGER NOT NULL DEFAULT 0;

-- The other owners whose replies a run may use, in the order of their rowid.
CREATE TABLE reply_sources (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  owner TEXT NOT NULL,
  name TEXT NOT NULL, -- of the run that paid; it outlives that run
  calls INTEGER NOT NULL DEFAULT 0, -- those of finished samples that it answered
  UNIQUE (run_id, owner)
) STRICT;
-- The replies stored so far have no owner. They stay with the runs that could use them.
INSERT INTO reply_sources (run_id, owner, name) SELECT id, '', name FROM runs WHERE settings IS NOT NULL;

-- What the traces of a run tell of its chat servers.
CREATE TABLE server_facts (
  run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  role TEXT NOT NULL,
  kind TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (run_id, role, kind, value)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO server_facts
SELECT run_id, call.value ->> 'role', 'refused', parameter.value
FROM traces CROSS JOIN json_each(trace, '$.calls') AS call CROSS JOIN json_each('["temperature", "seed"]') AS parameter
WHERE instr(trace, 'The model refuses ') AND instr(call.value -> 'notes', 'The model refuses ' || parameter.value || ',');
`

const SECRET_NAME =
  /^(.*(api|access|secret|private|subscription)[_-]?key([_-]?id)?|key|.*(secret|password|credentials?|authorization)|(.*(api|access|auth|bearer|session|refresh|hf|ad)[_-]?)?token)$/i
/** A shorter value would match other text in a trace. */
const SHORTEST_KEY = 8

/** Keys that were given in a role's `parameters`, and any copy that a server's error quoted. */
function removeKeys(db: Database, table: 'runs' | 'groundings'): void {
  const rows = db.prepare(`SELECT id, settings FROM ${table} WHERE instr(settings, '"parameters"')`).all()
  for (const { id, settings } of rows as { id: number; settings: string }[]) {
    const keys: string[] = []
    const cleaned = JSON.stringify(JSON.parse(settings), (name, value) =>
      typeof value === 'string' && value && SECRET_NAME.test(name) && keys.push(value) ? '{apiKey}' : value,
    )
    db.prepare(`UPDATE ${table} SET settings = ? WHERE id = ?`).run(cleaned, id)
    const places =
      table === 'runs'
        ? [
            ['traces', 'trace', 'run_id'],
            ['runs', 'pause_reason', 'id'],
          ]
        : [['groundings', 'trace', 'id']]
    for (const key of keys.filter(({ length }) => length >= SHORTEST_KEY))
      for (const [where, column, idColumn] of places)
        db.prepare(
          `UPDATE ${where} SET ${column} = replace(${column}, :key, '[key]') WHERE ${idColumn} = :id AND instr(${column}, :key)`,
        ).run({ id, key })
  }
}

export function ownReplies(db: Database): void {
  db.exec(SCHEMA)
  db.pragma('secure_delete = ON')
  removeKeys(db, 'runs')
  removeKeys(db, 'groundings')
  db.pragma('secure_delete = OFF')
}
