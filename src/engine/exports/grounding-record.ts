import { toXyxy } from '../../core/geometry/box.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { RunRecord } from '../../core/runs/record.ts'
import { warningsOf } from '../../core/runs/warnings.ts'
import { outcomeOf } from '../../core/scoring/score.ts'
import { portableTrace } from './portable.ts'

/** One grounding as JSON, from the command line and from the app alike. */
export function groundingRecord(image: string, record: RunRecord, trace: Trace): Record<string, unknown> {
  const boxes = trace.prediction.map(toXyxy)
  return {
    image,
    expression: trace.query,
    bbox_xyxy: boxes[0] ?? null,
    boxes_xyxy: boxes,
    outcome: outcomeOf(trace),
    confidence: trace.confidence ?? null,
    warnings: warningsOf(record),
    trace: portableTrace(trace),
  }
}
