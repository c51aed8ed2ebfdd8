import type { Database } from 'better-sqlite3'
import { upgradeSettings } from './014-old-configs.ts'

const TRACES = `
-- An import's traces posed as those of the direct method or of an agent.
UPDATE traces SET trace = json_replace(trace, '$.method', 'imported', '$.calls[0].stage', 'answer', '$.calls[0].role', 'imported')
WHERE run_id IN (SELECT id FROM runs WHERE settings IS NULL);

UPDATE traces SET trace = json_replace(trace, '$.method', 'marks')
WHERE run_id IN (SELECT id FROM runs WHERE settings ->> '$.select.form' = 'marks') AND trace ->> 'method' = 'paper';

-- A server's reply with one of these notes may be cut thinking, or the reply to a cut prompt, so no run may reuse it.
DELETE FROM calls WHERE (instr(reply, '"The reply reached its cap') OR instr(reply, '"A server counted far fewer'))
  AND EXISTS (SELECT 1 FROM json_each(reply, '$.notes') WHERE value GLOB 'The reply reached its cap*' OR value GLOB 'A server counted far fewer*')
  AND reply ->> '$.notes[0]' NOT GLOB 'Ran on *';
`

export function records(db: Database): void {
  db.exec(TRACES)
  for (const table of ['runs', 'groundings']) {
    // How it was made, as JSON. Null for another system's predictions.
    db.exec(`ALTER TABLE ${table} ADD COLUMN record TEXT`)
    const rows = db.prepare(`SELECT id, settings FROM ${table} WHERE settings IS NOT NULL`).raw().all()
    const update = db.prepare(`UPDATE ${table} SET settings = ?, record = ? WHERE id = ?`)
    for (const [id, old] of rows as [number, string][]) {
      const { settings, record } = upgradeSettings(JSON.parse(old))
      update.run(JSON.stringify(settings), JSON.stringify(record), id)
    }
  }
}
