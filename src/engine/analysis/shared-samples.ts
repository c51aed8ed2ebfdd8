import { MOST_RUNS } from '../../contract/compare.ts'
import type { ScoringRule } from '../../core/analysis/score.ts'
import { countsOf } from '../../core/analysis/slices.ts'
import { InputError } from '../../core/errors.ts'
import { type Box, toXyxy } from '../../core/geometry/box.ts'
import { imageKey } from '../datasets/image-names.ts'
import type { Database } from '../store/database.ts'
import { findRun, type Run } from '../store/runs.ts'
import { passesSql, readColumns } from './columns.ts'

export function findCompared(db: Database, keys: readonly (string | number)[]): Run[] {
  if (keys.length < 2 || keys.length > MOST_RUNS)
    throw new InputError(`A comparison takes 2 to ${MOST_RUNS} runs, not ${keys.length}.`)
  return keys.map((key) => findRun(db, key))
}

/** Formats round boxes differently, by far less than this many pixels. */
const SAME_CORNER = 0.01

function sameTruth(a: string, b: string): boolean {
  if (a === b) return true
  const [first = [], second = []] = [a, b].map((text) => (JSON.parse(text) as Box[]).flatMap(toXyxy))
  return first.length === second.length && first.every((at, index) => Math.abs(at - (second[index] ?? 0)) < SAME_CORNER)
}

interface Twin {
  id: number
  twinId: number
  reworded: number
}

/** The samples of another dataset whose id, image and truth are those of a sample of this one. */
export function twinsOf(db: Database, datasetId: number, otherId: number, sampleId?: number): Twin[] {
  return db
    .prepare<unknown[], Twin & Record<'truth' | 'twinTruth' | 'image' | 'twinImage', string>>(
      `SELECT own.id, twin.id AS twinId, own.truth, twin.truth AS twinTruth,
         lower(own.expression) <> lower(twin.expression) AS reworded,
         (SELECT name FROM images WHERE id = own.image_id) AS image, (SELECT name FROM images WHERE id = twin.image_id) AS twinImage
       FROM samples AS own CROSS JOIN samples AS twin ON twin.dataset_id = ? AND twin.source_id = own.source_id
       WHERE own.dataset_id = ? AND own.truth IS NOT NULL AND twin.truth IS NOT NULL ${sampleId ? 'AND own.id = ?' : ''}`,
    )
    .all(otherId, datasetId, ...(sampleId ? [sampleId] : []))
    .filter(({ image, twinImage }) => image === twinImage || imageKey(image) === imageKey(twinImage))
    .filter(({ truth, twinTruth }) => sameTruth(truth, twinTruth))
}

export interface SharedRun {
  run: Run
  /** For each shared sample, its id in this run's dataset, and 1 or 0. */
  sampleIds: number[]
  correct: Uint8Array
  /** Sums over the shared samples. */
  tokens: number
  modelMs: number
}

/** The labelled samples that every run has finished, as the first run's dataset lists them. */
interface SharedSamples {
  runs: SharedRun[]
  images: number[]
  splits: (string | null)[]
  /** Of that dataset, shared or not. */
  labelledBySplit: Map<string | null, number>
  proposed: number
  reworded: number
}

const SUMS = 'total(prompt_tokens + completion_tokens) AS tokens, total(duration_ms) AS modelMs'
type Sums = Pick<SharedRun, 'tokens' | 'modelMs'>

/** `marks` has, at each sample's id, 0 unless it is scored, then 1 if wrong and 2 if right. */
function readMarks(db: Database, run: Run, rule: ScoringRule, lastId: number): Sums & { marks: Uint8Array } {
  const { packed, ...sums } = db
    .prepare(
      `SELECT group_concat(sample_id * 2 + ${passesSql('iou', rule)}) AS packed, ${SUMS}
       FROM results WHERE run_id = :runId AND iou IS NOT NULL`,
    )
    .get({ runId: run.id, threshold: rule.threshold }) as Sums & { packed: string | null }
  const marks = new Uint8Array(lastId + 1)
  for (const value of JSON.parse(`[${packed ?? ''}]`) as number[]) marks[Math.floor(value / 2)] = 1 + (value % 2)
  return { ...sums, marks }
}

export function sharedSamples(db: Database, runs: readonly Run[], rule: ScoringRule): SharedSamples {
  const { datasetId } = runs[0] as Run
  const labelled = readColumns<{ id: number; image: number; split: string | null; proposed: number }>(
    db,
    { id: 'id', image: 'image_id', split: 'json_quote(split)', proposed: "origin IS 'model-proposed'" },
    'samples WHERE dataset_id = :datasetId AND truth IS NOT NULL',
    { datasetId },
  )
  const others = [...new Set(runs.map((run) => run.datasetId))].filter((id) => id !== datasetId)
  const twins = new Map(others.map((id) => [id, new Map(twinsOf(db, datasetId, id).map((twin) => [twin.id, twin]))]))
  const lastId = db.prepare<[], number | null>('SELECT max(id) FROM samples').pluck().get() ?? 0
  const read = runs.map((run) => {
    const twinned = twins.get(run.datasetId)
    const ids = twinned ? labelled.id.map((id) => twinned.get(id)?.twinId ?? 0) : labelled.id
    return { run, ids, ...readMarks(db, run, rule, lastId) }
  })
  const rows = read.reduce(
    (kept, { ids, marks }) => kept.filter((row) => marks[ids[row] as number]),
    labelled.id.map((_, row) => row),
  )
  const pick = <Value>(column: readonly Value[]): Value[] => rows.map((row) => column[row] as Value)
  const sumOver = db.prepare<[number, string], Sums>(
    `SELECT ${SUMS} FROM results WHERE run_id = ? AND sample_id IN (SELECT value FROM json_each(?))`,
  )
  return {
    runs: read.map(({ run, ids, marks, ...wholeRun }) => {
      const sampleIds = pick(ids)
      const sums = rows.length === run.scored ? wholeRun : (sumOver.get(run.id, JSON.stringify(sampleIds)) as Sums)
      const correct = new Uint8Array(sampleIds.map((id) => (marks[id] as number) - 1))
      return { run, sampleIds, correct, ...sums }
    }),
    images: pick(labelled.image),
    splits: pick(labelled.split),
    labelledBySplit: countsOf(labelled.split),
    proposed: pick(labelled.proposed).filter(Boolean).length,
    reworded: pick(labelled.id).filter((id) => others.some((other) => twins.get(other)?.get(id)?.reworded)).length,
  }
}
