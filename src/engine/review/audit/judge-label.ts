import { type Correction, type LabelChange, NO_CORRECTION } from '../../../contract/annotate.ts'
import type { VerdictRequest } from '../../../contract/audit.ts'
import { verdictsIn } from '../../../core/audit/verdicts.ts'
import { InputError } from '../../../core/errors.ts'
import { dropConflictsOver, offerVerdict } from '../../store/conflicts.ts'
import { isSameCorrection, overFirstBox, readCorrection, saveCorrection, textOf } from '../../store/corrections.ts'
import type { Database } from '../../store/database.ts'
import { undoably } from '../../store/label-states.ts'
import { requireInsideImage } from '../../store/labels.ts'
import { replacesImportedMask } from '../../store/made-masks.ts'
import { findReviewer } from '../../store/reviewers.ts'
import { loadSample, type Sample } from '../../store/samples.ts'
import { readVerdicts, saveVerdict } from '../../store/verdicts.ts'

/** Without the values that the source has already. */
export function changesTo(db: Database, { id, truth, expression }: Sample, correction: Correction): Correction {
  const isSameBox =
    textOf(correction, 'truth') === textOf({ ...NO_CORRECTION, truth }, 'truth') &&
    !replacesImportedMask(db, id, correction.truth)
  return {
    ...correction,
    ...((isSameBox || !correction.truth) && { truth: null, origin: null }),
    ...(correction.expression === expression && { expression: null }),
  }
}

/** A reviewer's verdict on a source label, in place of their earlier one. Returns its undo. Call it inside a transaction. */
export function judgeLabel(db: Database, request: VerdictRequest): LabelChange[] {
  const { sampleId, reason, isBlind } = request
  const sample = loadSample(db, sampleId)
  const { key: author, name, kind } = findReviewer(db, request.reviewerId)
  if (kind !== 'person') throw new InputError(`"${name}" is not a person, so it cannot judge a label.`)
  const changes = changesTo(db, sample, request.correction)
  requireInsideImage(db, sample.imageId, [changes.truth ?? [], changes.also ?? []].flat())
  const correction = overFirstBox(db, sampleId, changes)
  return undoably(db, [sampleId], () => {
    const [here, verdicts] = [readCorrection(db, sampleId), readVerdicts(db, sampleId)]
    const earlier = verdicts.find((verdict) => verdict.author === author)
    const backers = (said: Correction) => verdicts.filter((verdict) => isSameCorrection(verdict.correction, said))
    const isOwnAlone = (said: Correction): boolean => backers(said).length === 1 && backers(said)[0] === earlier
    if (earlier && isOwnAlone(earlier.correction)) dropConflictsOver(db, sampleId, earlier.correction)
    if (isBlind && !isOwnAlone(here)) offerVerdict(db, sampleId, correction)
    else saveCorrection(db, sampleId, correction)
    dropConflictsOver(db, sampleId, readCorrection(db, sampleId))
    const [verdict] = verdictsIn(changes)
    saveVerdict(db, sampleId, { author, name, verdict, correction, reason, changedAt: Date.now() })
  })
}
