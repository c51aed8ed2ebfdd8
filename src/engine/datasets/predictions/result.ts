import { CONVENTIONS } from '../../../core/answers/conventions.ts'
import {
  type Answer,
  type AnswerRules,
  type Reply,
  readAnswer,
  readOwnSteps,
} from '../../../core/answers/read-answer.ts'
import { placeOutline, storedMask } from '../../../core/answers/segmentation.ts'
import { InputError } from '../../../core/errors.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import { type Size, square } from '../../../core/geometry/box.ts'
import { type EncodedMask, sizeOfMask } from '../../../core/geometry/mask.ts'
import { boxesAround } from '../../../core/geometry/outline.ts'
import { IMPORTED } from '../../../core/methods/traits.ts'
import { selectionOf } from '../../../core/pipeline/replies.ts'
import { emptyTrace } from '../../../core/pipeline/trace.ts'
import type { Result } from '../../store/results.ts'
import type { SizedSample } from '../../store/samples.ts'
import { atRow } from '../formats/mapped.ts'
import type { ReadPrediction } from './prediction.ts'

export interface FileRules extends AnswerRules {
  /** Some row leaves its box to its text. The convention is then for those, and the other rows' fields stay pixels. */
  isForText: boolean
  /** The answers are outlines, so a row without one has an empty mask. */
  hasOutlines: boolean
  rule: BenchmarkRule
}

export function sizeFor({ clues }: ReadPrediction, sample: SizedSample): Size | null {
  return sample.size ?? clues?.size ?? null
}

/** A row for the reader of answers. A harness's box is what it made of the reply, which a declared convention reads again. */
export function replyOf(row: ReadPrediction, isDeclared: boolean, rule?: BenchmarkRule): Reply {
  const { boxes, order, reply: text, prompt, input, harness } = row
  if (!harness) return { boxes, order, text, prompt, input, rule }
  return text && (isDeclared || harness.convention) ? { text, prompt, input, rule } : { boxes: boxes ?? null, rule }
}

export function rulesFor({ harness, reply, boxes, takes }: ReadPrediction, file: FileRules): AnswerRules {
  const rules = { box: file.box, boxes: file.boxes ?? takes, maxPixels: file.maxPixels, keepBox: file.keepBox }
  if (!harness) return boxes && file.isForText ? {} : rules
  const usual = harness.convention ?? (harness.isRelative ? '0-1:xyxy' : undefined)
  return { ...rules, box: (reply && rules.box) || usual }
}

export interface RowAnswer extends Omit<Answer, 'outline'>, Pick<ReadPrediction, 'steps'> {
  masks?: EncodedMask[]
  /** It has polygons, which cannot be drawn without the image's size. */
  lacksSize?: boolean
}

/** Undefined where only a convention could tell, and none is declared. */
export function answerOf(row: ReadPrediction, sample: SizedSample, file: FileRules): RowAnswer | undefined {
  const [reply, rules] = [replyOf(row, file.box !== undefined, file.rule), rulesFor(row, file)]
  const isDrawn = row.outline !== undefined && !reply.boxes
  if (!rules.box && reply.boxes === undefined && !isDrawn) return undefined
  const size = sizeFor(row, sample)
  const image = size ?? square(1)
  const { outline: inText, ...answer } = isDrawn ? { boxes: [], outline: undefined } : readAnswer(reply, rules, image)
  const convention = file.isForText ? undefined : rules.box
  const isScaled = Array.isArray(row.outline) && convention
  if (
    !size &&
    rules.box &&
    (answer.boxes?.length || isScaled) &&
    (CONVENTIONS[rules.box].range !== null || reply.input)
  )
    throw new InputError(
      `${row.where}: a ${rules.box} box needs the size of ${sample.image}. Link its images, or give their folder.`,
    )
  const outline = row.outline ? placeOutline(row.outline, answer.boxes ?? [], isScaled ? rules : {}, image) : inText
  const frame = size ?? (outline && sizeOfMask(outline))
  return atRow(row, () => ({
    ...answer,
    ...(isDrawn && outline && { boxes: boxesAround(outline) }),
    ...(row.harness && row.reply && { written: answer.written ?? 0 }),
    ...(file.hasOutlines && !outline && { masks: [] }),
    ...(file.hasOutlines &&
      outline &&
      (frame ? { masks: [storedMask(outline, frame, sample.image)] } : { lacksSize: true })),
    steps: readOwnSteps(row.steps, reply, file.isForText || !size ? {} : rules, image),
  }))
}

/** All that the row told beside its boxes is kept as its trace. */
export function resultOf(row: ReadPrediction, answer: RowAnswer, sample: SizedSample, model: string): Result {
  const { reply, score, fields, promptTokens = null, completionTokens = null } = row
  const { steps, masks } = answer
  const prediction = answer.boxes ?? []
  const selection = selectionOf(answer)
  const { outcome } = selection
  const hasCall = (reply ?? promptTokens ?? completionTokens) !== null
  if (!hasCall && !steps && !fields && !masks && score === undefined) return { outcome, prediction, trace: null }
  const blank = emptyTrace(IMPORTED.name, sample.expression)
  const trace = {
    ...blank,
    image: sizeFor(row, sample),
    prediction,
    selection,
    steps,
    score,
    fields,
    ...(masks && { masks }),
  }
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
