import { basename, dirname } from 'node:path'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { PredictionSource } from '../../../contract/datasets.ts'
import { takesMaxPixels } from '../../../core/answers/conventions.ts'
import { readAnswer } from '../../../core/answers/read-answer.ts'
import { InputError } from '../../../core/errors.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import { square } from '../../../core/geometry/box.ts'
import { checkFields } from '../../../core/mapping/mapping.ts'
import type { Database } from '../../store/database.ts'
import { type Dataset, findDataset } from '../../store/datasets.ts'
import { type SizedSample, sizedSamples } from '../../store/samples.ts'
import { Staging } from '../../store/staging.ts'
import { nameOfPacked } from '../embedded-images.ts'
import { checkCount } from '../files/read.ts'
import { chosenFolder, foldersBeside } from '../find-images.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { resolveTypedPath } from '../typed-path.ts'
import { matchRows } from './match.ts'
import { truthGap } from './match-truth.ts'
import { otherNames } from './other-names.ts'
import { type OwnDataset, prepareOwnDataset, sampleOfLog, unsavedSamples } from './own-dataset.ts'
import type { ReadPrediction, Target } from './prediction.ts'
import { readPredictions } from './read-predictions.ts'
import { replyOf } from './result.ts'

/** The files, read and matched to their samples. */
export interface StagedPredictions {
  /** The one that was named, or the one that the log makes. */
  dataset: Dataset | OwnDataset
  format: PredictionFormat
  rule: BenchmarkRule
  samples: SizedSample[]
  /** Each matched sample, with the position of its row. */
  positions: Map<SizedSample, number>
  rows: Staging<ReadPrediction>
  /** Where each row stands that matched none. */
  unmatched: string[]
  warnings: string[]
  /** Some row leaves its box to its text. */
  isForText: boolean
  hasOutlines: boolean
  /** Of some file, only the start was read. */
  isPartial: boolean
}

const STAGED_AT_ONCE = 200
const SAME_PIXEL = 0.01

function leavesBoxToText(row: ReadPrediction): boolean {
  if (row.outline) return false
  if (row.boxes !== null) return row.boxes === undefined
  return Boolean(readAnswer(replyOf(row, true), { box: 'pixels:xyxy' }, square(1)).boxes?.length)
}

/** Samples of several datasets, to be matched in place of the named one's. */
export interface Candidates {
  samples: SizedSample[]
  match(targets: readonly Target[], path: string): (SizedSample | undefined)[]
}

export async function stagePredictions(
  db: Database,
  request: PredictionSource,
  { report, keepImage, among }: Omit<ReadContext, 'warn'> & { among?: Candidates },
  isPreview = false,
): Promise<StagedPredictions> {
  checkFields(request.map ?? {}, 'predictions')
  if (request.maxPixels !== undefined && !takesMaxPixels(request.box))
    throw new InputError('The limit of pixels goes with the convention qwen2.5-vl.')
  const named = request.dataset === undefined ? null : findDataset(db, request.dataset)
  let samples = among?.samples ?? (named ? loadTargets(db, named.id, request.split) : [])
  const chosen = request.images && !named ? chosenFolder(request.images) : null
  const paths = [request.path].flat().map(resolveTypedPath)
  const rows = new Staging<ReadPrediction>(db)
  const [positions, warnings] = [new Map<SizedSample, number>(), new Set<string>()]
  const [unmatched, labels, batch]: [string[], ReadSample[], ReadPrediction[]] = [[], [], []]
  const seen = { count: 0, isForText: false, hasOutlines: false }
  // Only the temporary table is written to, so this takes no lock from others.
  const flush = db.transaction(() => {
    for (const [at, prediction] of batch.entries()) rows.put(seen.count - batch.length + at, prediction)
    batch.length = 0
  })

  const files = []
  for (const [done, path] of paths.entries()) {
    report({ step: 'Reading predictions', done, total: paths.length })
    const start = seen.count
    const targets: Target[] = []
    const take = (prediction: ReadPrediction): void => {
      checkCount('This import', ++seen.count)
      seen.isForText ||= leavesBoxToText(prediction)
      seen.hasOutlines ||= prediction.outline !== undefined
      if (named) targets.push({ id: prediction.id, clues: prediction.clues })
      else labels.push(sampleOfLog(prediction, path))
      if (batch.push(prediction) === STAGED_AT_ONCE) flush()
    }
    const warn = (warning: string): void => void warnings.add(warning)
    // A dataset that exists has its images, so a row's own copy is only named.
    const keep = named ? nameOfPacked : keepImage
    const file = await readPredictions(path, request, { take, warn, keepImage: keep, needsLabels: !named, isPreview })
    files.push(file)
    flush()
    const matches = among?.match(targets, path) ?? matchRows(targets, samples, path, request.split !== undefined)
    const isLabel = (sample: SizedSample | undefined, index: number): boolean =>
      !sample || truthGap({ truth: rows.get(start + index).boxes }, sample) < SAME_PIXEL
    if (file.hasOtherAnswer && matches.some(Boolean) && matches.every(isLabel)) throw otherNames(path)
    for (const [index, { id, clues }] of targets.entries()) {
      const sample = matches[index]
      if (sample && !positions.has(sample)) {
        positions.set(sample, start + index)
        continue
      }
      const { where } = rows.get(start + index)
      if (sample) throw new InputError(`${where} is a second answer for "${sample.sourceId}".`)
      // Without the file's path: the warning stays with the run, and travels with it.
      const place = where.replace(`${path}, `, paths.length > 1 ? `${basename(path)}, ` : '')
      const told = [clues?.image && basename(clues.image), clues?.expression && `"${clues.expression.slice(0, 200)}"`]
      const name = id === undefined ? told.filter(Boolean).join(', ') : `id "${id.slice(0, 200)}"`
      unmatched.push(name ? `${place} (${name})` : place)
    }
  }

  const dataset =
    named ?? (await prepareOwnDataset(labels, { chosen, fallbacks: foldersBeside(paths.map(dirname)) }, report))
  if (!('id' in dataset)) {
    samples = unsavedSamples(dataset)
    for (const [position, sample] of samples.entries()) positions.set(sample, position)
  } else if (positions.size === 0) {
    const [{ sourceId, image, expression } = {} as SizedSample] = samples
    const hint =
      seen.count === 0 || rows.get(0).id !== undefined
        ? `The dataset's ids look like "${sourceId}".`
        : `Rows without an id are matched by image and expression, or by ground-truth box. The dataset's first sample is "${expression}" in ${image}.`
    throw new InputError(
      `No row matches a sample of ${dataset.name}; the first is ${unmatched[0] ?? 'pending'}. ${hint}`,
    )
  }
  return {
    dataset,
    format: files[0]?.format ?? 'jsonl',
    rule: request.rule ?? (named && named.rule !== 'iou' ? named.rule : (files[0]?.rule ?? 'iou')),
    samples,
    positions,
    rows,
    unmatched,
    warnings: [...warnings],
    isForText: seen.isForText,
    hasOutlines: seen.hasOutlines,
    isPartial: files.some(({ isPartial }) => isPartial),
  }
}

function loadTargets(db: Database, datasetId: number, split: string | undefined): SizedSample[] {
  const rows = sizedSamples(db, datasetId)
  const chosen = rows.filter((row) => split === undefined || row.split === split)
  if (split !== undefined && chosen.length === 0) {
    const known = [...new Set(rows.flatMap((row) => row.split ?? []))]
    throw new InputError(`The dataset has no split "${split}". It has: ${known.join(', ') || 'none'}.`)
  }
  return chosen
}
