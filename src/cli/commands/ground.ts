import { resolve } from 'node:path'
import { Command } from 'commander'
import { patchSettings } from '../../core/agent/patch-settings.ts'
import type { Trace } from '../../core/agent/trace.ts'
import { outcomeOf } from '../../core/analysis/score.ts'
import { toXyxy } from '../../core/geometry/box.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { warningsOf } from '../../core/methods/warnings.ts'
import { saveOverlay } from '../../engine/api/work.ts'
import { groundPicture } from '../../engine/runs/ground-picture.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'
import { type ConfigOptions, patchesOf, withConfigOptions } from '../options.ts'

function describe(trace: Trace): string {
  if (trace.error) return `The ${trace.error.stage} stage failed: ${trace.error.message}`
  const boxes = trace.prediction.map((box) => `Box (x1, y1, x2, y2): ${toXyxy(box).map(Math.round).join(', ')}`)
  const steps = trace.selection?.steps.map((step, index) => `${index + 1}. ${step}`) ?? []
  const explanation = trace.selection?.explanation ? [`Computed: ${trace.selection.explanation}`] : []
  return [...(boxes.length > 0 ? boxes : [`No box (${outcomeOf(trace)}).`]), ...steps, ...explanation].join('\n')
}

export function groundCommand(): Command {
  const command = new Command('ground')
    .description('find the object that a phrase refers to in one picture')
    .argument('<image>')
    .argument('<query>')
    .option('--out <overlay.png>', 'draw the box on the picture')
  return withConfigOptions(command).action(
    action<ConfigOptions & { out?: string }>(async ({ context, args: [image = '', query = ''], options }) => {
      const path = resolve(image)
      const settings = patchSettings(null, ...patchesOf(options))
      const warnings = warningsOf(resolveConfig(settings))
      warnings.forEach(warn)
      const trace = await followJob(groundPicture(context, { path, query, settings }))
      if (options.out) await saveOverlay(context, { path, trace, out: resolve(options.out) })
      const boxes = trace.prediction.map(toXyxy)
      const json = {
        image: path,
        expression: query,
        bbox_xyxy: boxes[0] ?? null,
        boxes_xyxy: boxes,
        outcome: outcomeOf(trace),
        warnings,
        trace,
      }
      return { json, text: describe(trace), failed: trace.error !== null }
    }),
  )
}
