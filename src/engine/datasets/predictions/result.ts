import { CONVENTIONS } from '../../../core/answers/conventions.ts'
import {
  type Answer,
  type AnswerRules,
  type Reply,
  readAnswer,
  readOwnSteps,
} from '../../../core/answers/read-answer.ts'
import { InputError } from '../../../core/errors.ts'
import { type Size, square } from '../../../core/geometry/box.ts'
import { IMPORTED } from '../../../core/methods/traits.ts'
import { selectionOf } from '../../../core/pipeline/replies.ts'
import { emptyTrace } from '../../../core/pipeline/trace.ts'
import type { Result } from '../../store/results.ts'
import type { SizedSample } from '../../store/samples.ts'
import type { ReadPrediction } from './read-predictions.ts'

export interface FileRules extends AnswerRules {
  /** Some row leaves its box to its text. The convention is then for those, and the other rows' fields stay pixels. */
  isForText: boolean
}

export function sizeFor({ target }: ReadPrediction, sample: SizedSample): Size | null {
  return sample.size ?? (typeof target === 'string' ? null : (target.size ?? null))
}

/** A row for the reader of answers. A harness's box is what it made of the reply, which a declared convention reads again. */
export function replyOf(row: ReadPrediction, isDeclared: boolean): Reply {
  const { boxes, order, reply: text, prompt, input, harness } = row
  if (!harness) return { boxes, order, text, prompt }
  return text && (isDeclared || harness.convention) ? { text, prompt, input } : { boxes: boxes ?? null }
}

export function rulesFor({ harness, reply, boxes }: ReadPrediction, { isForText, ...rules }: FileRules): AnswerRules {
  if (!harness) return boxes && isForText ? {} : rules
  const usual = harness.convention ?? (harness.isRelative ? '0-1:xyxy' : undefined)
  return { ...rules, box: (reply && rules.box) || usual, boxes: rules.boxes ?? harness.takes }
}

/** Undefined where only a convention could tell, and none is declared. */
export function answerOf(row: ReadPrediction, sample: SizedSample, file: FileRules): RowAnswer | undefined {
  const [reply, rules] = [replyOf(row, file.box !== undefined), rulesFor(row, file)]
  if (!rules.box && reply.boxes === undefined) return undefined
  const size = sizeFor(row, sample)
  const answer = readAnswer(reply, rules, size ?? square(1))
  if (!size && rules.box && answer.boxes?.length && (CONVENTIONS[rules.box].range !== null || reply.input))
    throw new InputError(
      `${row.where}: a ${rules.box} box needs the size of ${sample.image}. Link the dataset's images first.`,
    )
  const steps = readOwnSteps(row.steps, reply, file.isForText || !size ? {} : rules, size ?? square(1))
  return { ...answer, steps, ...(row.harness && row.reply && { written: answer.written ?? 0 }) }
}

type RowAnswer = Answer & Pick<ReadPrediction, 'steps'>

/** All that the row told beside its boxes is kept as its trace. */
export function resultOf(row: ReadPrediction, answer: RowAnswer, sample: SizedSample, model: string): Result {
  const { reply, score, fields, promptTokens = null, completionTokens = null } = row
  const { steps } = answer
  const prediction = answer.boxes ?? []
  const selection = selectionOf(answer)
  const { outcome } = selection
  const hasCall = (reply ?? promptTokens ?? completionTokens) !== null
  if (!hasCall && !steps && !fields && score === undefined) return { outcome, prediction, trace: null }
  const blank = emptyTrace(IMPORTED.name, sample.expression)
  const trace = { ...blank, image: sizeFor(row, sample), prediction, selection, steps, score, fields }
  if (hasCall)
    trace.calls.push({
      stage: 'answer',
      role: 'imported',
      prompt: (row.harness && row.prompt) ?? '',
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
