import type { Database } from './database.ts'
import { refreshMisses } from './misses.ts'
import { rescoreSample } from './results.ts'
import { targetOf } from './samples.ts'

/** Call after changing one sample's ground truth: its own scores follow, and the kinds of miss on its image. */
export function rescoreLabel(db: Database, sampleId: number): void {
  rescoreSample(db, sampleId)
  refreshMisses(db, [targetOf(db, sampleId).imageId])
}

/** A migration or a recovery cannot score, so it lists the samples whose ground truth it changed. */
export function refreshStaleScores(db: Database): void {
  if (db.readonly || !db.prepare('SELECT 1 FROM stale_scores').get()) return
  db.transaction(() => {
    const sampleIds = db.prepare<[], number>('DELETE FROM stale_scores RETURNING sample_id').pluck().all()
    for (const id of sampleIds) rescoreLabel(db, id)
  }).immediate()
}
