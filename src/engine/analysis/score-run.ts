import type { RunScores } from '../../contract/analysis.ts'
import { ANSWER_STEP } from '../../core/answers/answer.ts'
import { countsOf, sliceOf } from '../../core/facets/slices.ts'
import { IOU_THRESHOLDS, thresholdAccuracyOf } from '../../core/geometry/benchmark-rule.ts'
import { STAGES } from '../../core/pipeline/trace.ts'
import type { RunRecord } from '../../core/runs/record.ts'
import { type GeneralisedScore, scoreGeneralised } from '../../core/scoring/generalised.ts'
import { nearestReading } from '../../core/scoring/labels.ts'
import { type MaskFigures, maskFiguresOf } from '../../core/scoring/masks.ts'
import { MISSES } from '../../core/scoring/miss.ts'
import { inSplitOrder } from '../../core/scoring/official-splits.ts'
import { BLAMES, type Outcome, type ScoringRule, STANDARD_RULE } from '../../core/scoring/score.ts'
import { meanOverSplits } from '../../core/scoring/split-mean.ts'
import { share } from '../../core/statistics/statistics.ts'
import { auditOfDataset } from '../review/audit/audit-report.ts'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { bothOverlaps, setAsideIn } from '../store/errata-figures.ts'
import { maskScoresOf } from '../store/mask-scores.ts'
import { loadResult } from '../store/results.ts'
import { labelledColumnsOf, predictionsOf } from '../store/run-columns.ts'
import { countProposed, countSamples, meanEffortOf, sharesAbove } from '../store/run-figures.ts'
import { findRun, type Run } from '../store/runs.ts'
import { sharedSplitSizes } from '../store/shared-splits.ts'
import { labelsCaveats, underBothLabels } from './both-labels.ts'
import { chosenCaveats, coverageOf, proposedCaveats, runCaveats, subsetCaveats } from './coverage.ts'
import { repeatsOf } from './repeats.ts'
import { type ScoredRow, scoredRows } from './scored-rows.ts'

/** Every figure of a report. Pending samples are in no count but `pending`. */
export function scoreRun(db: Database, runId: number, rule: ScoringRule = STANDARD_RULE): RunScores {
  // One transaction, so that the figures of a live run agree with each other.
  return db.transaction(() => {
    const run = findRun(db, runId)
    return scoreRows(db, run, scoredRows(db, run, rule), rule)
  })()
}

function scoreRows(db: Database, run: Run, finished: readonly ScoredRow[], rule: ScoringRule): RunScores {
  const scoredAgainst = labelsOf(db)
  // A sample that errata set aside is in no figure, not even among the rejections.
  const setAside = new Set(bothOverlaps(db, run.id).flatMap((row) => (row[scoredAgainst] === null ? row.id : [])))
  const rows = setAside.size > 0 ? finished.filter(({ id }) => !setAside.has(id)) : finished
  const asideIn = setAsideIn(db, run.datasetId, [run.id])
  const overall = sliceOf(rows)
  const blamed = countsOf(rows.map(({ blame }) => blame))
  const wrong = rows.filter(({ blame }) => blame)
  const missed = countsOf(wrong.map(({ miss }) => miss))
  const caveats = runCaveats(db, run)
  const outcomes = countsOf(rows.map(({ outcome }) => outcome))
  const ended = (outcome: Outcome): number => outcomes.get(outcome) ?? 0
  const generalisedOf = generalisedScorer(db, run, rows)
  const maskScores = maskScoresOf(db, run.id)
  const masksOf = (some: readonly ScoredRow[]): MaskFigures =>
    maskFiguresOf(maskScores.size > 0 ? some.flatMap(({ id }) => maskScores.get(id) ?? []) : [], rule)
  const labelled = countsOf(labelledSplits(db, run, finished))
  const elsewhere = sharedSplitSizes(db, run.id)
  const splits = [...Map.groupBy(rows, ({ split }) => split)]
    .sort(([a], [b]) => inSplitOrder(a, b))
    .map(([split, members]) => {
      const slice = sliceOf(members)
      const aside = asideIn.get(split)
      const coverage = coverageOf(
        split,
        slice.scored,
        slice.images,
        Math.max((labelled.get(split) ?? 0) + (aside?.dropped ?? 0), elsewhere.get(split) ?? 0),
        aside,
      )
      return { ...slice, ...coverage, ...masksOf(members), generalised: generalisedOf(members) }
    })
    .filter(({ scored }) => scored > 0)
  const shares = run.rule === 'ref-l4' ? sharesAbove(db, run.id, IOU_THRESHOLDS) : null
  const under5 = rows.filter(({ size }) => size === 'under-5')
  const under20 = rows.filter(({ size }) => size !== null && size !== 'over-20')
  return {
    dataset: findDataset(db, run.datasetId).name,
    rule,
    scoredAgainst,
    total: run.total,
    finished: finished.length,
    pending: run.total - finished.length,
    unlabelled: rows.length - overall.scored,
    ...overall,
    blame: Object.fromEntries(BLAMES.filter((blame) => blamed.has(blame)).map((at) => [at, blamed.get(at)])),
    miss: Object.fromEntries(MISSES.filter((miss) => missed.has(miss)).map((miss) => [miss, missed.get(miss)])),
    lostAt: lossesOf(db, run, wrong),
    pointAccuracy: caveats.some(({ label }) => label === 'points') ? overall.accuracy : null,
    benchmarkRule: run.rule,
    thresholdAccuracy: shares && thresholdAccuracyOf(shares),
    ...masksOf(rows),
    noAnswers: ended('no-answer'),
    rejections: ended('rejected'),
    unreadable: ended('unreadable'),
    errors: ended('error'),
    ...effortOf(db, run, rule),
    smallTargets: { under5: sliceOf(under5), under20: sliceOf(under20) },
    splits,
    meanOverSplits: meanOverSplits(splits),
    ...underBothLabels(db, run.id, finished, rule),
    audit: auditOfDataset(db, run.datasetId),
    generalised: generalisedOf(rows),
    repeats: repeatsOf(db, run, rule),
    trainingData: trainingDataOf(run.record),
    caveats: [
      ...labelsCaveats(db, run.id),
      ...caveats,
      ...chosenCaveats(run.chosenBy ? [run.chosenBy] : []),
      ...subsetCaveats(splits),
      ...proposedCaveats(countProposed(db, run), [...maskScores.values()]),
    ],
  }
}

/** Steps are ordered by their place in the first trace that lost its target there, and the answer comes last. */
function lossesOf(db: Database, run: Run, wrong: readonly ScoredRow[]): RunScores['lostAt'] {
  const losses = [...Map.groupBy(wrong, ({ lostAt }) => lostAt ?? ANSWER_STEP)].map(([name, rows]) => {
    const steps = loadResult(db, run.id, rows[0]?.id ?? 0)?.trace?.steps?.map((step) => step.name) ?? STAGES
    const place = (steps as readonly string[]).indexOf(name)
    return { name, count: rows.length, place: place < 0 ? Number.MAX_VALUE : place }
  })
  return Object.fromEntries(losses.sort((a, b) => a.place - b.place).map(({ name, count }) => [name, count]))
}

/** A run that has finished every sample of its dataset has all their splits at hand. */
function labelledSplits(db: Database, { datasetId }: Run, rows: readonly ScoredRow[]): (string | null)[] {
  if (rows.length === countSamples(db, datasetId)) return rows.filter(({ truth }) => truth).map(({ split }) => split)
  return labelledColumnsOf(db, datasetId).split
}

/** It gives null unless some sample of the run has no target, or several. */
function generalisedScorer(
  db: Database,
  run: Run,
  all: readonly ScoredRow[],
): (rows: readonly ScoredRow[]) => GeneralisedScore | null {
  if (!all.some(({ truth }) => truth && truth.length !== 1)) return () => null
  const predictions = predictionsOf(db, run.id)
  return (rows) =>
    scoreGeneralised(
      rows.flatMap(({ id, outcome, truth, also }) => {
        const prediction = predictions.get(id) ?? []
        return truth ? [{ outcome, prediction, truth: nearestReading(prediction, truth, also) }] : []
      }),
    )
}

type Effort = Pick<
  RunScores,
  'largestCandidateAccuracy' | 'meanCandidates' | 'reasoning' | 'secondsPerSample' | 'modelSecondsPerSample'
>

function effortOf(db: Database, run: Run, rule: ScoringRule): Effort {
  const { candidates, replies, meanSteps, withoutSteps, modelMs, largest } = meanEffortOf(db, run.id, rule)
  return {
    largestCandidateAccuracy: largest,
    meanCandidates: run.record?.plan.stages.includes('filter') ? candidates : null,
    reasoning: replies > 0 ? { replies, meanSteps, withoutSteps } : null,
    secondsPerSample: run.elapsedMs > 0 ? share(run.elapsedMs / 1000, run.finished) : null,
    modelSecondsPerSample: run.record && run.finished > 0 ? modelMs / 1000 : null,
  }
}

function trainingDataOf(record: RunRecord | null): string[] {
  if (!record) return ["These are another system's predictions: what it was trained on is not recorded."]
  const { config, plan } = record
  const embedded = record.embedded.map(({ role, title, trainingData, seenCoco, seenRefcoco }) => {
    const name = role === 'detector' ? `The detector, ${title},` : title
    return `${name} was trained on: ${trainingData}. Has seen COCO: ${seenCoco}. Has seen RefCOCO: ${seenRefcoco}.`
  })
  const { url, identity } = config.detector
  const served = new Set([
    ...(url && plan.models.includes('detector') ? [`the detector ${identity ?? `at ${url}`}`] : []),
    ...plan.servedRoles.map((role) => config[role].model),
    ...(config.agent.url ? [`the agent ${config.agent.identity ?? `at ${config.agent.url}`}`] : []),
  ])
  return served.size > 0 ? [...embedded, `Training data is not recorded for ${[...served].join(', ')}.`] : embedded
}
