import { isUnnamed } from '../../contract/review.ts'
import { type LabelVerdict, verdictsIn } from '../../core/audit/verdicts.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { readCorrection } from '../store/corrections.ts'
import type { Database } from '../store/database.ts'
import { labelledSample } from '../store/labels.ts'
import { verdictBehind } from '../store/verdicts.ts'
import type { ExportSet } from './export-set.ts'
import { written } from './records.ts'

/** A row for each verdict that stands, so a label with a new box and new words has two. */
export function* errataLines(db: Database, { sampleIds }: ExportSet): Generator<string> {
  for (const sampleId of sampleIds) {
    const [{ sourceId: id, source, label }, correction] = [labelledSample(db, sampleId), readCorrection(db, sampleId)]
    const signed = verdictBehind(db, sampleId, correction)
    const fixes: Partial<Record<LabelVerdict, object>> = {
      'wrong-box': {
        bbox_xyxy: written(correction.truth),
        origin: correction.origin ?? undefined,
        ...(label.mask?.origin && { segmentation: label.mask.segmentation, mask_origin: label.mask.origin }),
      },
      'wrong-words': { expression: correction.expression },
      ambiguous: { also_xyxy: correction.also?.map(toXyxy) },
    }
    for (const verdict of verdictsIn(correction)) {
      const row = {
        id,
        verdict,
        ...fixes[verdict],
        reason: signed?.reason || undefined,
        reviewer: signed?.name && !isUnnamed(signed) ? signed.name : undefined,
        was: { expression: source.expression, bbox_xyxy: written(source.truth) },
      }
      yield `${JSON.stringify(row)}\n`
    }
  }
}
