import type { Caveat, ErrataCounts, RunScores } from '../../contract/analysis.ts'
import { formatCount, plural } from '../../core/format.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import { passes, type ScoringRule } from '../../core/scoring/score.ts'
import { ByImage, type Rate, rateOf } from '../../core/statistics/statistics.ts'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { bothOverlaps, countErrata } from '../store/errata-figures.ts'
import type { ScoredRow } from './scored-rows.ts'

/** A run's accuracy under each set of labels, from its rows under either. */
export function underBothLabels(
  db: Database,
  runId: number,
  rows: readonly ScoredRow[],
  rule: ScoringRule,
): Pick<RunScores, 'source' | 'corrected'> {
  const counts = countErrata(db, runId)
  if (Object.values(counts).every((count) => count === 0)) return { source: null, corrected: null }
  const overlaps = new Map(bothOverlaps(db, runId).map((row) => [row.id, row]))
  const rateUnder = (labels: LabelSet): Rate => {
    const hits = new ByImage()
    for (const { id, image, correct } of rows) {
      const iou = overlaps.get(id)?.[labels]
      const hit = iou === undefined ? correct : iou === null ? null : Number(passes(iou, rule))
      if (hit !== null) hits.add(image, hit)
    }
    return rateOf(hits)
  }
  return { source: rateUnder('source'), corrected: { ...rateUnder('corrected'), ...counts } }
}

function errataInWords({ relabelled, reworded, ambiguous, excluded }: ErrataCounts): string {
  const parts = [
    relabelled > 0 && plural(relabelled, 'new box', 'new boxes'),
    reworded > 0 && `${formatCount(reworded)} reworded`,
    ambiguous > 0 && `${formatCount(ambiguous)} ambiguous`,
    excluded > 0 && `${formatCount(excluded)} dropped`,
  ]
  return parts.filter(Boolean).join(', ') || 'no erratum touches it'
}

/** For figures about one run, or with the first as their base about several. */
export function labelsCaveats(db: Database, runId: number): Caveat[] {
  if (labelsOf(db) === 'source') return []
  const text = `Scored against the corrected labels (${errataInWords(countErrata(db, runId))}), so not comparable with figures on the source labels.`
  return [{ label: 'corrected labels', text }]
}

export function wordsCaveats(db: Database, runId: number): Caveat[] {
  const labels = labelsOf(db)
  const count = countErrata(db, runId)[labels === 'source' ? 'askedOther' : 'unasked']
  if (count === 0) return []
  const text = `It was not asked the ${labels} words of ${plural(count, 'sample')}, which ${count === 1 ? 'is' : 'are'} not scored.`
  return [{ label: 'other words', text }]
}
