import type { AuditReport } from '../../../contract/audit.ts'
import type { AuditEstimate, AuditSummary } from '../../../contract/audit-summary.ts'
import type { ReviewSet } from '../../../contract/review-sets.ts'
import { estimateBadLabels } from '../../../core/audit/queue.ts'
import { LABEL_VERDICT_TEXT, LABEL_VERDICTS, type LabelVerdict } from '../../../core/audit/verdicts.ts'
import { countsOf } from '../../../core/facets/slices.ts'
import { formatCount, formatPercent, plural } from '../../../core/format.ts'
import { range } from '../../../core/scoring/figures.ts'
import type { Database } from '../../store/database.ts'
import { countDataset } from '../../store/datasets.ts'
import { listSets, membersOf, runIdsOfSet } from '../../store/review-sets.ts'
import { datasetIdOfRun } from '../../store/runs.ts'
import { countSourceLabels, standingVerdicts } from '../../store/verdicts.ts'
import { findAudit } from './audit-queue.ts'
import { RANDOM } from './draw-audit.ts'

type Standing = ReadonlyMap<number, LabelVerdict>

function estimateOf(db: Database, set: ReviewSet, standing: Standing): AuditEstimate {
  const queue = membersOf(db, set.id).map(({ sampleId, imageId, stratum, suspicion }) => ({
    image: imageId,
    isRandom: stratum === RANDOM,
    rank: suspicion?.rank ?? null,
    isBad: standing.has(sampleId) ? standing.get(sampleId) !== 'fine' : null,
  }))
  const { id: setId, name, scored: population } = set
  return { setId, name, population, scope: set.audit?.scope ?? '', ...estimateBadLabels(queue, population) }
}

function estimateInWords(audit: AuditEstimate | null, found: number): string[] {
  if (!audit?.estimate)
    return [
      `Too few random labels are audited to say how many of the others are bad.${found > 0 ? ' Fixing only the labels that a model got wrong flatters that model.' : ''}`,
    ]
  const { estimate, suspects, random, population, scope } = audit
  const left = Math.round(estimate.share * population) - found
  return [
    `An estimated ${formatPercent(estimate.share)} of the ${plural(population, 'label')} ${scope} are bad (95% interval ${range(estimate.interval)}). That rests on ${formatCount(suspects.bad)} bad of ${plural(suspects.audited, 'suspect')}, and ${formatCount(random.bad)} of ${formatCount(random.audited)} drawn at random from the others.`,
    ...(left > 0
      ? [
          `So about ${formatCount(left)} are still to be found, and those that models get right are found last. Until then, corrected figures flatter the runs that chose the suspects.`,
        ]
      : []),
  ]
}

function summaryOf(db: Database, datasetId: number, standing: Standing, audits: readonly ReviewSet[]): AuditSummary {
  const [estimate = null] = audits
    .map((set) => estimateOf(db, set, standing))
    .sort((a, b) => Number(!!b.estimate) - Number(!!a.estimate) || b.random.audited - a.random.audited)
  const counts = countsOf([...standing.values()])
  const [labels, audited, { conflicts }] = [
    countSourceLabels(db, datasetId),
    standing.size,
    countDataset(db, datasetId),
  ]
  const parts = LABEL_VERDICTS.filter((verdict) => counts.has(verdict)).map(
    (verdict) => `${formatCount(counts.get(verdict))} ${LABEL_VERDICT_TEXT[verdict].label.toLowerCase()}`,
  )
  const sentences = [
    `Audited: ${formatCount(audited)} of the dataset's ${plural(labels, 'label')} (${formatPercent(audited / labels)})${audited > 0 ? `; ${parts.join(', ')}` : ''}.`,
    ...estimateInWords(estimate, audited - (counts.get('fine') ?? 0)),
    ...(conflicts > 0
      ? [`In ${plural(conflicts, 'conflict')} that nobody has settled, the first verdict counts.`]
      : []),
  ]
  const verdicts = Object.fromEntries(LABEL_VERDICTS.map((verdict) => [verdict, counts.get(verdict) ?? 0]))
  return { labels, audited, verdicts: verdicts as AuditSummary['verdicts'], conflicts, estimate, sentences }
}

/** Null while nobody has judged or changed a label of the dataset. */
export function auditOfDataset(db: Database, datasetId: number): AuditSummary | null {
  const standing = standingVerdicts(db, datasetId)
  if (standing.size === 0) return null
  const audits = listSets(db).filter(({ audit, runId }) => audit && datasetIdOfRun(db, runId) === datasetId)
  return summaryOf(db, datasetId, standing, audits)
}

export function reportAudit(db: Database, key: string | number): AuditReport {
  return db.transaction(() => {
    const set = findAudit(db, key)
    const datasetId = datasetIdOfRun(db, set.runId) as number
    const summary = summaryOf(db, datasetId, standingVerdicts(db, datasetId), [set])
    return { set, datasetId, runIds: runIdsOfSet(db, set), ...summary }
  })()
}
