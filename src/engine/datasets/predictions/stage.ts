import { basename } from 'node:path'
import type { PredictionFormat } from '../../../contract/data-formats.ts'
import type { PredictionSource } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { readAnswer } from '../../../core/answers/read-answer.ts'
import { InputError } from '../../../core/errors.ts'
import { square } from '../../../core/geometry/box.ts'
import type { Database } from '../../store/database.ts'
import { type Dataset, findDataset } from '../../store/datasets.ts'
import { type SizedSample, sizedSamples } from '../../store/samples.ts'
import { Staging } from '../../store/staging.ts'
import { checkCount } from '../files/read.ts'
import { resolveTypedPath } from '../typed-path.ts'
import { type Clues, checkNamedSplit, matchByClues, matchByIds } from './match.ts'
import { type ReadPrediction, readPredictions } from './read-predictions.ts'
import { replyOf } from './result.ts'

/** The files, read and matched to their samples. */
export interface StagedPredictions {
  dataset: Dataset
  format: PredictionFormat
  samples: SizedSample[]
  /** Each matched sample, with the position of its row. */
  positions: Map<SizedSample, number>
  rows: Staging<ReadPrediction>
  /** Where each row stands that matched none. */
  unmatched: string[]
  warnings: string[]
  /** Some row leaves its box to its text. */
  isForText: boolean
}

function leavesBoxToText(row: ReadPrediction): boolean {
  if (row.boxes !== null) return row.boxes === undefined
  return Boolean(readAnswer(replyOf(row, true), { box: 'pixels:xyxy' }, square(1)).boxes?.length)
}

export function stagePredictions(db: Database, request: PredictionSource, report: OnProgress): StagedPredictions {
  const dataset = findDataset(db, request.dataset)
  const samples = loadTargets(db, dataset.id, request.split)
  const paths = [request.path].flat().map(resolveTypedPath)
  const rows = new Staging<ReadPrediction>(db)
  const [positions, warnings] = [new Map<SizedSample, number>(), new Set<string>()]
  const unmatched: string[] = []
  let count = 0
  let isForText = false

  const stageFile = (path: string, done: number): PredictionFormat => {
    report({ step: 'Reading predictions', done, total: paths.length })
    const start = count
    const targets: ReadPrediction['target'][] = []
    const take = (prediction: ReadPrediction): void => {
      checkCount('This import', count + 1)
      isForText ||= leavesBoxToText(prediction)
      targets.push(prediction.target)
      rows.put(count++, prediction)
    }
    const format = readPredictions(path, request.format, take, (warning) => warnings.add(warning))
    for (const [index, sample] of match(targets, samples, path, request.split).entries()) {
      if (sample && !positions.has(sample)) {
        positions.set(sample, start + index)
        continue
      }
      const { where, target } = rows.get(start + index)
      if (sample) throw new InputError(`${where} is a second answer for "${sample.sourceId}".`)
      // Without the file's path: the warning stays with the run, and travels with it.
      const place = where.replace(`${path}, `, paths.length > 1 ? `${basename(path)}, ` : '')
      unmatched.push(typeof target === 'string' ? `${place} (id "${target.slice(0, 200)}")` : place)
    }
    return format
  }
  // Only the temporary table is written to, so this takes no lock from others.
  const [format = 'jsonl'] = db.transaction(() => paths.map(stageFile))()

  if (positions.size === 0) {
    const hint = ['jsonl', 'ref-l4'].includes(format)
      ? `The dataset's ids look like "${samples[0]?.sourceId}".`
      : 'Rows are matched by true box and expression, and need the image sizes.'
    throw new InputError(
      `No row matches a sample of ${dataset.name}; the first is ${unmatched[0] ?? 'pending'}. ${hint}`,
    )
  }
  return { dataset, format, samples, positions, rows, unmatched, warnings: [...warnings], isForText }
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

function match(
  targets: ReadPrediction['target'][],
  samples: SizedSample[],
  path: string,
  split: string | undefined,
): (SizedSample | undefined)[] {
  if (typeof targets[0] !== 'object') return matchByIds(targets as string[], samples)
  if (split === undefined) checkNamedSplit(path, samples)
  return matchByClues(targets as Clues[], samples, path)
}
