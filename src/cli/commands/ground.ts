import { resolve } from 'node:path'
import { Command } from 'commander'
import { type Box, toXyxy } from '../../core/geometry/box.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import { configFrom } from '../../core/runs/layers.ts'
import { warningsOf } from '../../core/runs/warnings.ts'
import { outcomeOf } from '../../core/scoring/score.ts'
import { ambiguityInWords, confidenceInWords } from '../../core/scoring/verdict.ts'
import { saveOverlay } from '../../engine/api/work.ts'
import { groundingRecord } from '../../engine/exports/grounding-record.ts'
import { groundImage } from '../../engine/runs/ground-image.ts'
import { action, warn } from '../action.ts'
import { followJob } from '../follow-job.ts'
import { type ConfigOptions, patchesOf, withConfigOptions } from '../options.ts'

const cornersOf = (box: Box): string => toXyxy(box).map(Math.round).join(', ')

function describeRivals({ confidence }: Trace): string[] {
  if (!confidence?.rivals) return []
  const rivals = confidence.rivals.map(({ box, hints }) => `Rival: ${[cornersOf(box), ...hints].join('; ')}`)
  return [`${ambiguityInWords(confidence)}.`, ...rivals]
}

function describe(trace: Trace): string {
  if (trace.error) return `The ${trace.error.stage} stage failed: ${trace.error.message}`
  const boxes = trace.prediction.map((box) => `Box (x1, y1, x2, y2): ${cornersOf(box)}`)
  const steps = trace.selection?.steps.map((step, index) => `${index + 1}. ${step}`) ?? []
  const explanation = trace.selection?.explanation ? [`Computed: ${trace.selection.explanation}`] : []
  const confidence = trace.confidence ? [`${confidenceInWords(trace.confidence)}.`] : []
  return [
    ...(boxes.length > 0 ? boxes : [`No box (${outcomeOf(trace)}).`]),
    ...confidence,
    ...describeRivals(trace),
    ...steps,
    ...explanation,
  ].join('\n')
}

export function groundCommand(): Command {
  const command = new Command('ground')
    .description('find the object that a phrase refers to in one image')
    .argument('<image>')
    .argument('<query>')
    .option('--out <overlay.png>', 'draw the box on the image')
  return withConfigOptions(command).action(
    action<ConfigOptions & { out?: string }>(async ({ context, args: [image = '', query = ''], options }) => {
      const path = resolve(image)
      const { settings, record } = configFrom({ isForOwnImage: true, patches: patchesOf(options) })
      warningsOf(record).forEach(warn)
      const trace = await followJob(groundImage(context, { path, query, settings }))
      if (options.out) await saveOverlay(context, { path, trace, out: resolve(options.out) })
      return { json: groundingRecord(path, record, trace), text: describe(trace), failed: trace.error !== null }
    }),
  )
}
