import type { PredictionSource } from '../../../contract/datasets.ts'
import { emptyTrace } from '../../../core/agent/trace.ts'
import { MAX_BOXES } from '../../../core/answers/answer.ts'
import { writtenIn } from '../../../core/answers/box-text.ts'
import { boxFromNumbers, CONVENTIONS } from '../../../core/answers/conventions.ts'
import { InputError } from '../../../core/errors.ts'
import { type Box, type Size, toXyxy } from '../../../core/geometry/box.ts'
import { agent, selectionOf } from '../../../core/methods/agent/index.ts'
import { direct } from '../../../core/methods/direct/index.ts'
import type { Result } from '../../store/results.ts'
import type { SizedSample } from '../../store/samples.ts'
import type { ReadPrediction } from './read-predictions.ts'

export type Rules = Pick<PredictionSource, 'box' | 'boxes' | 'maxPixels'>

export interface Answer {
  boxes: Box[] | null
  /** How many the reply holds, where it was read. */
  written?: number
}

export function sizeFor({ target }: ReadPrediction, sample: SizedSample): Size | null {
  return sample.size ?? (typeof target === 'string' ? null : (target.size ?? null))
}

/** Whether a declared convention would decide its boxes. */
export function isOpenToReading({ reply, harness, boxes }: ReadPrediction): boolean {
  return Boolean(reply) && (harness !== undefined || !boxes)
}

/** Undefined where only a convention could tell, and none is declared. */
export function answerOf(row: ReadPrediction, sample: SizedSample, rules: Rules): Answer | undefined {
  const { where, harness, reply, input } = row
  const convention = (isOpenToReading(row) && rules.box) || harness?.convention
  const size = sizeFor(row, sample)
  const frameFor = (name: keyof typeof CONVENTIONS): Size => {
    if (size || (CONVENTIONS[name].range === null && !input)) return size ?? { width: 1, height: 1 }
    throw new InputError(`${where}: a ${name} box needs the size of ${sample.image}. Link the dataset's images first.`)
  }
  if (!convention) {
    if (!harness?.isRelative) return row.boxes === undefined ? undefined : { boxes: row.boxes }
    const inPixels = (box: Box): Box =>
      boxFromNumbers({ numbers: toXyxy(box) }, '0-1:xyxy', { image: frameFor('0-1:xyxy') })
    return { boxes: row.boxes?.map(inPixels) ?? null }
  }
  const written = writtenIn(reply ?? '', convention)
  const takes = rules.boxes ?? harness?.takes ?? 'last'
  const taken =
    takes === 'all' ? written?.slice(0, MAX_BOXES) : takes === 'first' ? written?.slice(0, 1) : written?.slice(-1)
  const boxes = taken?.map((one) =>
    boxFromNumbers(one, convention, { image: frameFor(convention), input, maxPixels: rules.maxPixels }),
  )
  return { boxes: boxes ?? null, written: written?.length ?? 0 }
}

/** All that the row told beside its boxes is kept as its trace. */
export function resultOf(row: ReadPrediction, { boxes, written }: Answer, sample: SizedSample, model: string): Result {
  const { reply, steps, score, fields, promptTokens = null, completionTokens = null } = row
  const prediction = boxes ?? []
  const selection = selectionOf(boxes, reply && (row.harness || written !== undefined) ? 'unreadable' : 'no-answer')
  const { outcome } = selection
  const hasCall = (reply ?? promptTokens ?? completionTokens) !== null
  if (!hasCall && !steps && !fields && score === undefined) return { outcome, prediction, trace: null }
  const isBareReply = Boolean(reply) && !steps
  const blank = emptyTrace((isBareReply ? direct : agent).name, sample.expression)
  const trace = { ...blank, image: sizeFor(row, sample), prediction, selection, steps, score, fields }
  if (hasCall)
    trace.calls.push({
      ...(isBareReply ? { stage: 'select', role: 'captioner' } : { stage: 'agent', role: 'agent' }),
      prompt: row.prompt ?? '',
      reply: reply ?? '',
      model,
      thinking: null,
      promptTokens,
      completionTokens,
      durationMs: 0,
      cached: false,
      notes: [],
    })
  return { outcome, prediction, trace }
}
