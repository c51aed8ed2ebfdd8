import type { Settings } from '../../core/config/settings.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { warningsOf } from '../../core/methods/warnings.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import { outcomeOf } from '../../core/scoring/score.ts'
import { portableTrace } from './portable.ts'

/** One grounding as JSON, from the command line and from the app alike. */
export function groundingRecord(image: string, settings: Settings, trace: Trace): Record<string, unknown> {
  const boxes = trace.prediction.map(toXyxy)
  return {
    image,
    expression: trace.query,
    bbox_xyxy: boxes[0] ?? null,
    boxes_xyxy: boxes,
    outcome: outcomeOf(trace),
    confidence: trace.confidence ?? null,
    warnings: warningsOf(resolveConfig(settings)),
    trace: portableTrace(trace),
  }
}
