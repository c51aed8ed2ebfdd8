import type { ImportedPredictions, PredictionSource } from '../../../contract/datasets.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { fieldName } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import type { ConventionFit } from '../../../core/scoring/convention-fit.ts'
import { ROWS_AT_ONCE } from '../../store/connection.ts'
import { correctedWords } from '../../store/corrections.ts'
import { type Database, workspaceOf } from '../../store/database.ts'
import { saveMapping } from '../../store/mappings.ts'
import { addResults, type Result } from '../../store/results.ts'
import { countOverlaps } from '../../store/run-figures.ts'
import { findRun, insertRun } from '../../store/runs.ts'
import { segmentationOf } from '../../store/samples.ts'
import { EmbeddedImages } from '../embedded-images.ts'
import { askedWords } from './asked-words.ts'
import { fileRulesOf, fitConventions, fitsInWords } from './conventions.ts'
import { summariseImportedRun } from './imported-run.ts'
import { saveOwnDataset } from './own-dataset.ts'
import type { FileRules } from './result.ts'
import { answerOf, resultOf } from './result.ts'
import { type StagedPredictions, stagePredictions } from './stage.ts'

/** A convention that is wrong leaves nearly every box under this IoU; a weak model does not. */
const TINY_IOU = 0.1
const NEARLY_ALL = 0.8
/** Another convention is named when it gets so much more right. */
const CLEAR_GAIN = 0.1
/** So many exact boxes, or any in rows that have a label's fields, are no model's work. */
const BEYOND_LUCK = 20
const ALL_BUT_FEW = 0.95
const UNMATCHED_SHOWN = 100

export interface PredictionImport extends PredictionSource {
  name: string
  /** The name to keep its mapping under. */
  saveMapping?: string | undefined
  /** Of the dataset that the log makes. The run's own name unless given. */
  datasetName?: string | undefined
  /** Lists all the unmatched rows, and not the first hundred. */
  listsUnmatched?: boolean | undefined
}

/** How many rows were of each kind. */
type Seen = Record<'read' | 'several' | 'surplus' | 'points' | 'boxes' | 'worded', number>

/** Makes a run of another system's answers, all or nothing. It holds the samples that the files have a row for. */
export async function importPredictions(
  db: Database,
  request: PredictionImport,
  report: OnProgress,
): Promise<ImportedPredictions> {
  const embedded = new EmbeddedImages(workspaceOf(db))
  try {
    return saveRun(db, await stagePredictions(db, request, { report, keepImage: embedded.keep }), request, report)
  } catch (error) {
    embedded.discard()
    throw error
  }
}

function saveRun(
  db: Database,
  staged: StagedPredictions,
  request: PredictionImport,
  report: OnProgress,
): ImportedPredictions {
  const { name, labels } = request
  const { format, rule, unmatched } = staged
  const rules = fileRulesOf(staged, request)
  const { fits, misreading } = fitConventions(staged, rules)
  if (misreading) throw new InputError(misreading.message, misreading.problem)

  const save = (): ImportedPredictions => {
    const { dataset, rowIds } =
      'id' in staged.dataset
        ? { dataset: staged.dataset, rowIds: null }
        : saveOwnDataset(db, staged.dataset, { name: request.datasetName ?? name, rule }, report)
    const runId = insertRun(db, {
      name,
      datasetId: dataset.id,
      record: null,
      settings: null,
      rule,
      labels,
      sampleIds: [],
    })
    if (request.saveMapping) saveMapping(db, 'predictions', request.saveMapping, request)
    const seen = saveAnswers(db, { runId, name, rowIds }, staged, { rules, fits }, report)
    const warnings = [
      ...scoreWarnings(db, runId, rule === 'point' ? { ...seen, boxes: 0 } : seen, fits),
      ...rowWarnings(staged, request, seen),
      ...staged.warnings,
    ]
    const run = summariseImportedRun(db, runId, warnings)
    return {
      ...run,
      warnings: [...run.warnings, ...('id' in staged.dataset ? [] : Object.values(staged.dataset.warnings).flat())],
      format,
      answers: seen.points > 0 ? 'points' : 'boxes',
      unmatched: unmatched.length,
      unmatchedRows: request.listsUnmatched ? unmatched : unmatched.slice(0, UNMATCHED_SHOWN),
    }
  }
  return db.transaction(save).immediate()
}

/** Reads each matched row's answer, and adds it to the run. `rowIds` are for a dataset that was saved after staging. */
export function saveAnswers(
  db: Database,
  { runId, name, rowIds }: { runId: number; name: string; rowIds?: ReadonlyMap<string, number> | null },
  { positions, rows, rule }: Pick<StagedPredictions, 'positions' | 'rows' | 'rule'>,
  { rules, fits }: { rules: FileRules; fits: readonly ConventionFit[] },
  report: OnProgress,
): Seen {
  const seen: Seen = { read: 0, several: 0, surplus: 0, points: 0, boxes: 0, worded: 0 }
  const [reworded, { labels }] = [correctedWords(db), findRun(db, runId)]
  const batch: [number, Result][] = []
  let done = 0
  for (const [sample, position] of positions) {
    if (done++ % 1000 === 0) report({ step: 'Scoring', done, total: positions.size })
    const row = rows.get(position)
    const answer = answerOf(row, sample, rules)
    if (!answer) {
      const cause = `${row.where} gives its box in text, whose scale cannot be told from the numbers.`
      throw new InputError(`${cause} ${fitsInWords(fits)}`.trim(), { code: 'convention-needed' })
    }
    if (answer.lacksSize && segmentationOf(db, sample.id))
      throw new InputError(`${row.where}: its polygons need the size of ${sample.image}. Link the dataset's images.`)
    if (Object.keys(row.fields ?? {}).some((field) => fieldName(field) === 'expression')) seen.worded++
    if (answer.written !== undefined) seen.read++
    if ((answer.written ?? 0) > 1) seen.several++
    if ((answer.boxes?.length ?? 0) > 1 && sample.truth?.length === 1) seen.surplus++
    if (answer.boxes?.[0]) seen[answer.boxes[0].isPoint ? 'points' : 'boxes']++
    if (seen.points > 0 && seen.boxes > 0 && rule !== 'point')
      throw new InputError(
        `${row.where}: the rows mix points and boxes, which are scored differently. Import them as two runs, or count boxes by their centres (--rule point).`,
      )
    const id = rowIds?.get(sample.sourceId) ?? sample.id
    const asked = askedWords(row.clues?.expression, { source: sample.expression, corrected: reworded.get(id) }, labels)
    const result = resultOf(row, answer, asked ? { ...sample, expression: asked } : sample, name)
    batch.push([id, Object.assign(result, { asked })])
    if (batch.length === ROWS_AT_ONCE || done === positions.size) addResults(db, runId, batch.splice(0))
  }
  return seen
}

function rowWarnings(
  { samples, positions, unmatched }: StagedPredictions,
  request: PredictionImport,
  seen: Seen,
): string[] {
  const answered = new Set([...positions.keys()].map(({ split }) => split))
  const left = samples.filter((sample) => answered.has(sample.split) && !positions.has(sample)).length
  return [
    unmatched.length > 0 &&
      `${formatCount(unmatched.length)} of ${plural(unmatched.length + positions.size, 'row')} matched no sample: ${examples(unmatched, 1)}.`,
    left > 0 &&
      `The file has no row for ${plural(left, 'sample')} of the same splits. Accuracy is over the ${formatCount(positions.size)} that it has.`,
    seen.surplus > positions.size / 2 &&
      `${plural(seen.surplus, 'answer')} with several boxes for one target, counted as wrong. If the boxes are ranked, map the first alone, as in boxes.0.`,
    !request.boxes &&
      seen.several > 0 &&
      `Several boxes stand in ${formatCount(seen.several)} of the replies, and one of each was taken: the first of a list, or the last in prose. To keep all, or another, choose which boxes count.`,
  ].filter((warning) => typeof warning === 'string')
}

function scoreWarnings(db: Database, runId: number, seen: Seen, fits: readonly ConventionFit[]): string[] {
  const { boxes, below: tiny, exact, readable } = countOverlaps(db, runId, TINY_IOU)
  const { correct, scored } = findRun(db, runId)
  const isOutdone = (fits[0]?.accuracy ?? 0) > correct / scored + CLEAR_GAIN
  return [
    boxes === 0 && readable === 0 && 'No row holds a box that could be read.',
    seen.boxes > 0 &&
      boxes > 0 &&
      tiny - seen.surplus >= boxes * NEARLY_ALL &&
      `${formatCount(tiny)} of ${formatCount(boxes)} boxes have an IoU under ${TINY_IOU}. The box convention is probably wrong, or the ids are another dataset's.`,
    isOutdone && `Read under another convention, the replies do better. ${fitsInWords(fits)}`,
    seen.boxes > 0 &&
      seen.read === 0 &&
      exact >= (seen.worded > 0 ? 1 : BEYOND_LUCK) &&
      exact >= boxes * ALL_BUT_FEW &&
      `${formatCount(exact)} of ${formatCount(scored)} boxes are the ground-truth box exactly. This looks like the dataset's own labels, not a model's predictions.`,
  ].filter((warning) => typeof warning === 'string')
}
