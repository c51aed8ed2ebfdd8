import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { ImportedPredictions } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { emptyTrace } from '../../../core/agent/trace.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { type BoxConvention, boxFromNumbers } from '../../../core/geometry/box-text.ts'
import { direct } from '../../../core/methods/direct/index.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { type Result, saveResult } from '../../store/results.ts'
import { countOverlaps } from '../../store/run-figures.ts'
import { insertRun } from '../../store/runs.ts'
import { sizedSamples } from '../../store/samples.ts'
import { summariseImportedRun } from './imported-run.ts'
import { type Clues, checkNamedSplit, type Matchable, matchByClues, matchByIds } from './match.ts'
import { type ReadPrediction, readPredictions } from './read-predictions.ts'

/** A convention that is wrong leaves nearly every box under this IoU; a weak model does not. */
const TINY_IOU = 0.1
const NEARLY_ALL = 0.8
const UNMATCHED_SHOWN = 100

export interface PredictionImport {
  path: string
  /** Its name or id. */
  dataset: string | number
  name: string
  format?: PredictionFormat | undefined
  box?: BoxConvention | undefined
  split?: string | undefined
}

type Target = Matchable & { id: number }

/** Makes a run of another system's answers, all or nothing. It holds the samples that the file has a row for. */
export async function importPredictions(
  db: Database,
  request: PredictionImport,
  report: OnProgress,
): Promise<ImportedPredictions> {
  const dataset = findDataset(db, request.dataset)
  const samples = loadTargets(db, dataset.id, request.split)
  report({ step: 'Reading predictions', done: 0, total: 1 })
  const { format, predictions } = readPredictions(request.path, request)
  const matches = match(predictions, samples, request)

  const results = new Map<number, Result>()
  const unmatched: string[] = []
  for (const [index, prediction] of predictions.entries()) {
    const { where, target } = prediction
    const sample = matches[index]
    // Without the file's path: the warning stays with the run, and travels with it.
    const place = where.replace(`${request.path}, `, '')
    if (!sample) unmatched.push(typeof target === 'string' ? `${place} (id "${target.slice(0, 200)}")` : place)
    else if (results.has(sample.id)) throw new InputError(`${where} is a second answer for "${sample.sourceId}".`)
    else results.set(sample.id, resultOf(prediction, sample, request.name))
  }
  if (results.size === 0) {
    const hint =
      format === 'jsonl'
        ? `The dataset's ids look like "${samples[0]?.sourceId}".`
        : 'Rows are matched by true box and expression, and need the image sizes.'
    throw new InputError(`No row matches a sample of ${dataset.name}; the first is ${unmatched[0]}. ${hint}`)
  }

  const answered = new Set(matches.filter(Boolean).map((sample) => sample?.split))
  const left = samples.filter(({ id, split }) => answered.has(split) && !results.has(id)).length
  const warnings = [
    unmatched.length > 0 &&
      `${formatCount(unmatched.length)} of ${plural(predictions.length, 'row')} matched no sample: ${examples(unmatched, 1)}.`,
    left > 0 &&
      `The file has no row for ${plural(left, 'sample')} of the same splits. Accuracy is over the ${formatCount(results.size)} that it has.`,
    request.box &&
      !predictions.some(({ isDeclared }) => isDeclared) &&
      `The convention ${request.box} was not used: it is for "text", while bbox_xyxy and bbox_xywh are always pixels.`,
  ].filter((warning) => typeof warning === 'string')

  const save = (): ImportedPredictions => {
    const runId = insertRun(db, {
      name: request.name,
      datasetId: dataset.id,
      settings: null,
      sampleIds: [...results.keys()],
    })
    for (const [done, [sampleId, result]] of [...results].entries()) {
      if (done % 1000 === 0) report({ step: 'Scoring', done, total: results.size })
      saveResult(db, runId, sampleId, result)
    }
    const run = summariseImportedRun(db, runId, [...tinyOverlapWarning(db, runId), ...warnings])
    return { ...run, format, unmatched: unmatched.length, unmatchedRows: unmatched.slice(0, UNMATCHED_SHOWN) }
  }
  return db.transaction(save).immediate()
}

function loadTargets(db: Database, datasetId: number, split: string | undefined): Target[] {
  const rows = sizedSamples(db, datasetId)
  const chosen = rows.filter((row) => split === undefined || row.split === split)
  if (split !== undefined && chosen.length === 0) {
    const known = [...new Set(rows.flatMap((row) => row.split ?? []))]
    throw new InputError(`The dataset has no split "${split}". It has: ${known.join(', ') || 'none'}.`)
  }
  return chosen
}

function match(predictions: ReadPrediction[], samples: Target[], request: PredictionImport): (Target | undefined)[] {
  const targets = predictions.map(({ target }) => target)
  if (typeof targets[0] === 'string') return matchByIds(targets as string[], samples)
  if (request.split === undefined) checkNamedSplit(request.path, samples)
  return matchByClues(targets as Clues[], samples, request.path)
}

function resultOf(
  { where, target, quads, convention, prompt, reply }: ReadPrediction,
  sample: Target,
  model: string,
): Result {
  const size = sample.size ?? (typeof target === 'string' ? null : (target.size ?? null))
  if (quads?.length && !size && !convention.startsWith('pixels')) {
    throw new InputError(
      `${where}: a ${convention} box needs the size of ${sample.image}. Link the dataset's images first.`,
    )
  }
  const prediction = (quads ?? []).map((quad) => boxFromNumbers(quad, convention, size ?? { width: 1, height: 1 }))
  const outcome = !quads ? 'unreadable' : quads.length > 0 ? 'chosen' : 'rejected'
  if (reply === null) return { outcome, prediction, trace: null }
  // The model's own words are kept as the trace of a box that was asked for directly.
  const trace = { ...emptyTrace(direct.name, sample.expression), image: size, prediction }
  trace.selection = { outcome, chosen: [], steps: [] }
  trace.calls.push({
    stage: 'select',
    role: 'captioner',
    prompt,
    reply,
    model,
    thinking: null,
    promptTokens: null,
    completionTokens: null,
    durationMs: 0,
    cached: false,
    notes: [],
  })
  return { outcome, prediction, trace }
}

function tinyOverlapWarning(db: Database, runId: number): string[] {
  const { boxes, below: tiny, readable } = countOverlaps(db, runId, TINY_IOU)
  if (boxes === 0) return readable === 0 ? ['No row holds a box that could be read.'] : []
  if (tiny < boxes * NEARLY_ALL) return []
  return [
    `${formatCount(tiny)} of ${formatCount(boxes)} boxes have an IoU under ${TINY_IOU}. The box convention is probably wrong, or the ids are another dataset's.`,
  ]
}
