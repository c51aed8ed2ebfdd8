import {
  type Conflict,
  type ConflictSide,
  type Correction,
  NO_CORRECTION,
  type Settlement,
} from '../../contract/annotate.ts'
import { verdictsIn } from '../../core/audit/verdicts.ts'
import { fromXyxy } from '../../core/geometry/box.ts'
import {
  type CorrectedField,
  FIELDS,
  isPartOf,
  isSameCorrection,
  overFirstBox,
  readCorrection,
  rejectCorrections,
  rejectionsOf,
  saveCorrection,
  textOf,
} from './corrections.ts'
import { type Database, prepared } from './database.ts'
import { labelledSample } from './labels.ts'
import { loadSample } from './samples.ts'
import { readVerdicts, verdictBehind } from './verdicts.ts'

type Key = Pick<Conflict, 'sampleId' | 'field' | 'value'>

/** What became of another person's correction. It may be taken in part and disputed in another. */
export type Reception = Partial<Record<'isTaken' | 'isDisputed' | 'isRejected', boolean>>

function addConflict(db: Database, { sampleId, field, value }: Key, origin: Correction['origin']): void {
  prepared(db, 'INSERT OR IGNORE INTO correction_conflicts VALUES (?, ?, ?, ?)').run(sampleId, field, value, origin)
}

/** In one order of its fields, so that equal ones have one text. */
const wholeText = (correction: Correction): string =>
  JSON.stringify(correction, (_, value) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort())
      : value,
  )

const isEmpty = (correction: Correction): boolean => isPartOf(correction, NO_CORRECTION)

function withField(correction: Correction, field: CorrectedField, from: Correction): Correction {
  return { ...correction, [field]: from[field], ...(field === 'truth' && { origin: from.origin }) }
}

/**
 * A verdict is about the whole label: one person's new box and another's new words would make a label that neither saw.
 * So it is taken only where the label is not judged here, or where it adds to the same fix.
 */
export function offerVerdict(db: Database, sampleId: number, offered: Correction): Reception {
  const here = readCorrection(db, sampleId)
  const untouched = overFirstBox(db, sampleId, NO_CORRECTION)
  const [isFineHere, isFineThere] = [here, offered].map((each) => isSameCorrection(each, untouched))
  if (isSameCorrection(offered, here) || (!isFineThere && isPartOf(offered, here))) return {}
  if (isFineHere ? readVerdicts(db, sampleId).length === 0 && isPartOf(here, offered) : isPartOf(here, offered)) {
    saveCorrection(db, sampleId, offered)
    return { isTaken: true }
  }
  addConflict(db, { sampleId, field: 'verdict', value: wholeText(offered) }, null)
  return { isDisputed: true }
}

/** Takes the fields that are not corrected here, and any other becomes a conflict. */
function offerFields(db: Database, sampleId: number, offered: Correction): Reception {
  const here = readCorrection(db, sampleId)
  const news = FIELDS.filter((field) => ![null, textOf(here, field)].includes(textOf(offered, field)))
  const taken = news.filter((field) => textOf(here, field) === null)
  const disputed = news.filter((field) => !taken.includes(field))
  if (disputed.some((field) => field !== 'truth' && field !== 'expression')) return offerVerdict(db, sampleId, offered)
  if (taken.length > 0)
    saveCorrection(
      db,
      sampleId,
      taken.reduce((merged, field) => withField(merged, field, offered), here),
    )
  for (const field of disputed)
    addConflict(db, { sampleId, field: field as Key['field'], value: textOf(offered, field) as string }, offered.origin)
  return { isTaken: taken.length > 0, isDisputed: disputed.length > 0 }
}

/** One from a file or another workspace. A value that was rejected here stays out. */
export function offerCorrection(db: Database, sampleId: number, given: Correction, isVerdict = false): Reception {
  if (!isVerdict && isEmpty(given)) return {}
  const rejections = rejectionsOf(db, sampleId)
  const isRejected = (field: string, value: string | null): boolean =>
    rejections.some((entry) => entry[0] === field && entry[1] === value)
  const rejected = FIELDS.filter((field) => isRejected(field, textOf(given, field)))
  const rest = rejected.reduce((kept, field) => withField(kept, field, NO_CORRECTION), given)
  if (!isVerdict && readVerdicts(db, sampleId).length === 0) return offerFields(db, sampleId, rest)
  const whole = overFirstBox(db, sampleId, given)
  if (isSameCorrection(whole, readCorrection(db, sampleId))) return {}
  if (isRejected('verdict', wholeText(whole)) || (rejected.length > 0 && isEmpty(rest))) return { isRejected: true }
  return offerVerdict(db, sampleId, whole)
}

/** Their correction, as it would stand here. */
function theirsIn(db: Database, { sampleId, field, value }: Key, origin: Correction['origin'] = null): Correction {
  if (field === 'verdict') return { ...NO_CORRECTION, ...JSON.parse(value) }
  const change =
    field === 'truth' ? { truth: JSON.parse(value).map(fromXyxy), origin } : { expression: JSON.parse(value) }
  return { ...readCorrection(db, sampleId), ...change }
}

function sideOf(db: Database, sampleId: number, correction: Correction): ConflictSide {
  const { source } = labelledSample(db, sampleId)
  const signed = verdictBehind(db, sampleId, correction)
  return {
    expression: correction.expression ?? source.expression,
    truth: correction.truth ?? source.truth,
    also: correction.also ?? [],
    excluded: correction.excluded,
    verdicts: verdictsIn(correction),
    signed: signed ? { name: signed.name, reason: signed.reason } : null,
  }
}

export function listConflicts(db: Database, datasetId: number): Conflict[] {
  const sql = `SELECT sample_id AS sampleId, field, value FROM correction_conflicts CROSS JOIN samples ON id = sample_id
    WHERE dataset_id = ? ORDER BY sample_id`
  return db
    .prepare<[number], Key>(sql)
    .all(datasetId)
    .map((key) => {
      const { id, sourceId, imageId, imagePath, width, height } = loadSample(db, key.sampleId)
      const [mine, theirs] = [sideOf(db, id, readCorrection(db, id)), sideOf(db, id, theirsIn(db, key))]
      return {
        ...key,
        sourceId,
        imageId: imagePath ? imageId : null,
        size: width && height ? { width, height } : null,
        mine,
        theirs,
      }
    })
}

export function isDisputed(db: Database, sampleId: number): boolean {
  return prepared(db, 'SELECT 1 FROM correction_conflicts WHERE sample_id = ?').get(sampleId) !== undefined
}

/** Those that say just this are at an end, since it stands or was taken back. */
export function dropConflictsOver(db: Database, sampleId: number, correction: Correction): void {
  const sql = "SELECT value FROM correction_conflicts WHERE sample_id = ? AND field = 'verdict'"
  for (const value of prepared<[number], string>(db, sql).pluck().all(sampleId))
    if (isSameCorrection(theirsIn(db, { sampleId, field: 'verdict', value }), correction))
      prepared(db, 'DELETE FROM correction_conflicts WHERE sample_id = ? AND value = ?').run(sampleId, value)
}

/** The value that loses counts as rejected, so that it does not come back with the next file. Call it inside a transaction. */
export function settleConflict(db: Database, settlement: Settlement): void {
  const { sampleId, field, value, keep } = settlement
  const sql = 'DELETE FROM correction_conflicts WHERE sample_id = ? AND field = ? AND value = ? RETURNING origin'
  const conflict = prepared<unknown[], Pick<Correction, 'origin'>>(db, sql).get(sampleId, field, value)
  if (!conflict) return
  const lost = keep === 'mine' ? value : field === 'verdict' && wholeText(readCorrection(db, sampleId))
  if (lost) rejectCorrections(db, sampleId, [[field, lost]])
  if (keep === 'theirs') saveCorrection(db, sampleId, theirsIn(db, settlement, conflict.origin))
}

/** What was turned down becomes a conflict again. Says whether there was any. Call it inside a transaction. */
export function reopenConflicts(db: Database, sampleId: number): boolean {
  const all = rejectionsOf(db, sampleId)
  const fields = all.some(([field]) => field === 'verdict') ? ['verdict'] : ['truth', 'expression']
  const reopened = all.filter(([field]) => fields.includes(field))
  const forget = prepared(db, 'DELETE FROM rejected_corrections WHERE sample_id = ? AND field = ? AND value = ?')
  for (const [field, value] of reopened) {
    forget.run(sampleId, field, value)
    addConflict(db, { sampleId, field: field as Key['field'], value }, null)
  }
  return reopened.length > 0
}
