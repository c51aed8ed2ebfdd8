import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeExport } from '../../src/engine/exports/write-export.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { refreshStaleScores } from '../../src/engine/store/stale-scores.ts'
import { quietly } from '../datasets/support.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun, LEFT_CUP } from '../support/seed.ts'

export const lines = (bytes) =>
  String(bytes)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export async function exported(workspace, request) {
  const path = join(scratchFolder(), 'export')
  // An export holds its connection on one snapshot.
  const db = openDatabase(workspace)
  const written = await writeExport(db, { path, forFile: true, ...request }, quietly).finally(() => db.close())
  return { ...written, path, content: readFileSync(path) }
}

/** For one test file. Each call gives a finished run on the cups, whose wrong pick "0/2" has tags, a note and a corrected box. "0/4" is excluded. */
export function reviewedRuns() {
  const nextEngine = sharedCupsEngine()
  return async (patch = {}) => review(await nextEngine(), patch)
}

async function review(engine, patch) {
  const { db, workspace } = engine.context
  const runId = await finishRun(engine.context, { name: 'first', patches: [engine.server.config, patch] })
  const idOf = (id) => db.prepare('SELECT id FROM samples WHERE source_id = ?').pluck().get(id)
  const [x1, y1, x2, y2] = LEFT_CUP
  db.exec(`
    DELETE FROM taggings; DELETE FROM reviews; DELETE FROM corrections; DELETE FROM tags WHERE key = 'mine';
    INSERT INTO tags (key, name, colour, scope) VALUES ('mine', '=Glare', '#112233', 'result');
    INSERT INTO taggings (sample_id, run_id, tag_id) SELECT ${idOf('0/2')}, iif(scope = 'result', ${runId}, NULL), id FROM tags WHERE key IN ('mine', 'wrong-label');
    INSERT INTO reviews (sample_id, run_id, reviewed, note) VALUES (${idOf('0/2')}, NULL, 0, ''), (${idOf('0/2')}, ${runId}, 1, '@SUM(A1); "see", -2' || char(10) || 'line two');
    INSERT INTO corrections (sample_id, truth, origin, expression, excluded) VALUES (${idOf('0/2')}, '${JSON.stringify([{ x1, y1, x2, y2 }])}', 'model-proposed', 'the larger cup', 0);
    INSERT INTO corrections (sample_id, excluded) VALUES (${idOf('0/4')}, 1);
    INSERT INTO stale_scores SELECT sample_id FROM corrections;`)
  refreshStaleScores(engine.context.db)
  return { ...engine, runId, idOf, export: (request) => exported(workspace, { filter: { run: runId }, ...request }) }
}
