import { type Correction, NO_CORRECTION } from '../../../contract/annotate.ts'
import type { ImportedErrata } from '../../../contract/audit.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { verdictsIn } from '../../../core/audit/verdicts.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { area, type Box, toXyxy } from '../../../core/geometry/box.ts'
import { imageIdentity } from '../../datasets/image-names.ts'
import { plain } from '../../datasets/predictions/match-truth.ts'
import { resolveTypedPath } from '../../datasets/typed-path.ts'
import { offerCorrection, type Reception } from '../../store/conflicts.ts'
import { FIELDS, isPartOf, isSameCorrection, overFirstBox, textOf } from '../../store/corrections.ts'
import { type Database, requireWritable } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { labelledSample, requireInsideImage } from '../../store/labels.ts'
import { offerMask, requireMaskFits } from '../../store/made-masks.ts'
import { loadSample, type Sample, sampleIdOf } from '../../store/samples.ts'
import { readVerdicts, saveVerdict } from '../../store/verdicts.ts'
import { changesTo } from './judge-label.ts'
import { type Erratum, readErrata } from './read-errata.ts'

/** Copies of a dataset round their boxes differently, some to whole pixels. */
const SAME_CORNER = 1

function isSameBoxes(a: readonly Box[] | null, b: readonly Box[] | null): boolean {
  if (!a || !b) return a === b
  const [first, second] = [a.flatMap(toXyxy), b.flatMap(toXyxy)]
  return a.length === b.length && first.every((at, index) => Math.abs(at - (second[index] as number)) <= SAME_CORNER)
}

const inWords = (boxes: readonly Box[] | null): string =>
  boxes
    ?.map(
      (box) =>
        `[${toXyxy(box)
          .map((at) => Number(at.toFixed(2)))
          .join(', ')}]`,
    )
    .join(' ') || 'no box'

/** Why the row cannot be applied to this sample. */
function obstacleTo(db: Database, sample: Sample, { was, correction, mask }: Erratum): string | undefined {
  const { source } = labelledSample(db, sample.id)
  const truth = was?.bbox_xywh ?? was?.bbox_xyxy
  if (was?.image && imageIdentity(was.image) !== imageIdentity(sample.imageName))
    return `it was on the image ${was.image}, and here is on another`
  if (was?.expression !== undefined && plain(was.expression) !== plain(source.expression))
    return `it was “${was.expression}”, and here is “${source.expression}”`
  if (truth !== undefined && !isSameBoxes(truth, source.truth) && !isSameBoxes(truth, sample.truth))
    return `its box was ${inWords(truth)}, and here is ${inWords(source.truth)}`
  const boxes = [correction.truth ?? [], correction.also ?? []].flat()
  if (boxes.some((box) => area(box) === 0)) return 'its new box has no area'
  try {
    requireInsideImage(db, sample.imageId, boxes)
    requireMaskFits(db, sample.imageId, mask)
    return undefined
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return error.message.replace(/^The/, 'the').replace(/\.$/, '')
  }
}

/** One reviewer's rows on a sample add up, where each mends another part. Any other row stands alone. */
function wholeVerdicts(rows: readonly Erratum[]): Erratum[] {
  const wholes: Erratum[] = []
  const isFix = ({ correction }: Erratum): boolean => !isPartOf(correction, NO_CORRECTION)
  for (const row of rows) {
    const mended = FIELDS.filter((field) => textOf(row.correction, field) !== null)
    const whole = wholes.find(
      (other) =>
        other.reviewer === row.reviewer &&
        isFix(other) &&
        isFix(row) &&
        mended.every((field) => textOf(other.correction, field) === null),
    )
    const given = Object.entries(row.correction).filter(([, value]) => value !== null && value !== false)
    if (whole) whole.correction = { ...whole.correction, ...Object.fromEntries(given) }
    else wholes.push({ ...row })
    if (whole && row.reason) whole.reason ||= row.reason
  }
  return wholes
}

function apply(db: Database, sample: Sample, { correction: given, reviewer, reason }: Erratum): Reception {
  const changes: Correction = changesTo(db, sample, given)
  const wasJudged = readVerdicts(db, sample.id).length > 0
  const reception = offerCorrection(db, sample.id, changes, true)
  const [name, correction] = [reviewer ?? '', overFirstBox(db, sample.id, changes)]
  // One's own file, imported again, is no second opinion.
  const isKnown = readVerdicts(db, sample.id).some(
    (known) => isSameCorrection(known.correction, correction) && (!name || known.name === name),
  )
  const [verdict] = verdictsIn(changes)
  const signed = { author: `file:${name}`, name, verdict, correction, reason: reason ?? '', changedAt: Date.now() }
  if (!isKnown && !reception.isRejected) saveVerdict(db, sample.id, signed)
  const isFirstFine = verdict === 'fine' && !wasJudged && !reception.isDisputed && !reception.isRejected
  return isFirstFine ? { isTaken: true } : reception
}

/** A file that cannot be read changes nothing. No fix that was made here is replaced. */
export function importErrata(
  db: Database,
  request: { path: string; dataset: string | number },
  report: OnProgress,
): ImportedErrata {
  requireWritable(db)
  const { id: datasetId, name: dataset } = findDataset(db, request.dataset)
  const errata = readErrata(resolveTypedPath(request.path))
  const byId = Map.groupBy(errata, ({ id }) => id)
  if (![...byId.keys()].some((id) => sampleIdOf(db, datasetId, id)))
    throw new InputError(
      `"${dataset}" has none of the file's ids (${examples([...byId.keys()])}), so they are another dataset's.`,
    )
  const outcome = {
    applied: 0,
    unchanged: 0,
    rejected: 0,
    conflicts: [] as string[],
    skipped: [] as ImportedErrata['skipped'],
  }
  db.transaction(() => {
    for (const [done, [id, rows]] of [...byId].entries()) {
      if (done % 200 === 0) report({ step: 'Applying errata', done, total: byId.size })
      const sampleId = sampleIdOf(db, datasetId, id)
      const sample = sampleId === undefined ? undefined : loadSample(db, sampleId)
      const cause = sample
        ? rows.map((row) => obstacleTo(db, sample, row)).find(Boolean)
        : 'the dataset has no such sample'
      if (cause) outcome.skipped.push({ id, cause })
      if (cause || !sample) continue
      // A mask counts only while its boxes do, so it can wait with a conflict.
      for (const { mask } of rows) if (mask) offerMask(db, sample.id, mask)
      const receptions = wholeVerdicts(rows).map((whole) => apply(db, sample, whole))
      const has = (kind: keyof Reception): boolean => receptions.some((reception) => reception[kind])
      if (has('isDisputed')) outcome.conflicts.push(id)
      else outcome[has('isTaken') ? 'applied' : has('isRejected') ? 'rejected' : 'unchanged']++
    }
  }).immediate()
  return { datasetId, dataset, rows: errata.length, ...outcome, ...outcomeInWords(outcome, errata, dataset) }
}

const SKIPPED_SHOWN = 20

function outcomeInWords(
  {
    applied,
    unchanged,
    rejected,
    conflicts,
    skipped,
  }: Omit<ImportedErrata, 'datasetId' | 'dataset' | 'rows' | 'summary' | 'warnings'>,
  errata: readonly Erratum[],
  dataset: string,
): Pick<ImportedErrata, 'summary' | 'warnings'> {
  const others = [
    unchanged > 0 && `${formatCount(unchanged)} known already`,
    rejected > 0 && `${formatCount(rejected)} turned down here before`,
    conflicts.length > 0 && `${formatCount(conflicts.length)} in conflict`,
    skipped.length > 0 && `${formatCount(skipped.length)} not applied`,
  ].filter(Boolean)
  const unread = errata.filter((row) => row.unread.length > 0)
  const warnings = [
    ...skipped.slice(0, SKIPPED_SHOWN).map(({ id, cause }) => `Not applied to ${id}: ${cause}.`),
    skipped.length > SKIPPED_SHOWN && `And ${formatCount(skipped.length - SKIPPED_SHOWN)} more were not applied.`,
    conflicts.length > 0 &&
      `For ${plural(conflicts.length, 'sample')}, the file's verdict is not the one here (${examples(conflicts)}). That one stays until you settle the conflict.`,
    unread.length > 0 &&
      `Not read, as part of another verdict than the row's: ${examples([...new Set(unread.flatMap((row) => row.unread))])} in ${plural(unread.length, 'row')}. Give each fix a row of its own.`,
  ]
  return {
    summary: `Applied ${plural(applied, 'verdict')} to ${dataset}${others.length > 0 ? `; ${others.join(', ')}` : ''}.`,
    warnings: warnings.filter((warning) => warning !== false),
  }
}
