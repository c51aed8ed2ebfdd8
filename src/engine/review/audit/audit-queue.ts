import { NO_CORRECTION } from '../../../contract/annotate.ts'
import type { AuditItem, AuditReader, QueueEntry } from '../../../contract/audit.ts'
import type { ReviewSet } from '../../../contract/review-sets.ts'
import { InputError } from '../../../core/errors.ts'
import { iou, SAME_OBJECT } from '../../../core/geometry/box.ts'
import { isDisputed } from '../../store/conflicts.ts'
import { readCorrection } from '../../store/corrections.ts'
import type { Database } from '../../store/database.ts'
import { samplesOfImage } from '../../store/labels.ts'
import { loadScore } from '../../store/results.ts'
import { findSet, membersOf, runIdsOfSet } from '../../store/review-sets.ts'
import { findReviewer } from '../../store/reviewers.ts'
import { findRun } from '../../store/runs.ts'
import { loadSample } from '../../store/samples.ts'
import { readVerdicts, standingVerdicts, verdictsBy } from '../../store/verdicts.ts'
import { changesTo } from './judge-label.ts'

export function findAudit(db: Database, key: string | number): ReviewSet {
  const set = findSet(db, key)
  if (!set.audit) throw new InputError(`"${set.name}" is a set to tag, and no audit of labels.`)
  return set
}

export function auditQueue(db: Database, { setId, reviewerId, isBlind }: AuditReader): QueueEntry[] {
  const { datasetId } = findRun(db, findAudit(db, setId).runId)
  const own = verdictsBy(db, findReviewer(db, reviewerId).key)
  const standing = isBlind ? own : standingVerdicts(db, datasetId)
  return membersOf(db, setId).map(({ sampleId, sourceId, expression, suspicion }) => ({
    sampleId,
    sourceId,
    expression,
    reasons: isBlind ? null : (suspicion?.reasons ?? null),
    own: own.get(sampleId) ?? null,
    standing: standing.get(sampleId) ?? null,
  }))
}

/** From left to right. */
function objectsBeside(db: Database, sampleId: number): AuditItem['objects'] {
  const objects: AuditItem['objects'] = []
  for (const { id, source, label } of samplesOfImage(db, loadSample(db, sampleId).imageId))
    for (const box of source.truth ?? label.truth ?? []) {
      const known = objects.find((object) => iou(object.box, box) >= SAME_OBJECT)
      const object = known ?? { box, isOwn: false, expressions: [] }
      if (!known) objects.push(object)
      if (id === sampleId) object.isOwn = true
      else if (!object.expressions.includes(source.expression)) object.expressions.push(source.expression)
    }
  return objects.sort((a, b) => a.box.x1 - b.box.x1)
}

export function auditItem(
  db: Database,
  { setId, sampleId, reviewerId, isBlind }: AuditReader & { sampleId: number },
): AuditItem {
  const sample = loadSample(db, sampleId)
  const { expression, truth, imageId, imagePath, width, height } = sample
  const { key } = findReviewer(db, reviewerId)
  const verdicts = readVerdicts(db, sampleId).filter(({ author }) => !isBlind || author === key)
  const answers = runIdsOfSet(db, findAudit(db, setId)).map((runId, place) => {
    const result = loadScore(db, runId, sampleId)
    const run = isBlind ? `Run ${place + 1}` : findRun(db, runId).name
    // An answer to other words says nothing of these.
    return { runId, run, boxes: result?.correct == null ? [] : result.prediction, isRight: result?.correct ?? null }
  })
  return {
    sampleId,
    imageId: imagePath ? imageId : null,
    size: width && height ? { width, height } : null,
    expression,
    truth: truth ?? [],
    correction: changesTo(
      db,
      sample,
      isBlind ? (verdicts[0]?.correction ?? NO_CORRECTION) : readCorrection(db, sampleId),
    ),
    verdicts: verdicts.map(({ author, name, verdict, reason }) => ({ name, verdict, reason, isOwn: author === key })),
    isDisputed: !isBlind && isDisputed(db, sampleId),
    answers,
    objects: objectsBeside(db, sampleId),
  }
}
