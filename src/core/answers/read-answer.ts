import { z } from 'zod'
import { type BenchmarkRule, underRule } from '../geometry/benchmark-rule.ts'
import { type Box, type Size, toXyxy } from '../geometry/box.ts'
import { type FieldAnswer, MAX_BOXES, type OwnStep, type StepBox } from './answer.ts'
import { answerIn, usualOf } from './answer-text.ts'
import { type Found, findersOf, writtenIn } from './box-text.ts'
import {
  BOX_CONVENTIONS,
  type BoxConvention,
  boxFromNumbers,
  CONVENTIONS,
  type Frame,
  isForPoints,
  placePolygons,
  pointsOfFamily,
} from './conventions.ts'

/** Which of a text's several boxes count. */
export const BOX_CHOICES = ['first', 'last', 'all'] as const
export type BoxChoice = (typeof BOX_CHOICES)[number]

/** The same for an import, the direct method and an agent. */
export const answerRulesSchema = z
  .object({
    box: z.enum(BOX_CONVENTIONS),
    boxes: z.enum(BOX_CHOICES),
    maxPixels: z.number().int().positive(),
    /** The convention stands even where another fits the labels far better. */
    keepBox: z.boolean(),
  })
  .partial()
export type AnswerRules = z.infer<typeof answerRulesSchema>

/** What a model gave for one sample. */
export interface Reply extends FieldAnswer, Pick<Frame, 'input' | 'sent'> {
  text?: string | null | undefined
  prompt?: string | undefined
  /** Where a point and a box count alike, a family's reply may be either. */
  rule?: BenchmarkRule | undefined
}

export interface Answer {
  /** Null is no answer, and empty says that there is no such object. */
  boxes: Box[] | null
  /** How many the text holds, where it was read. */
  written?: number
  /** The polygons of a text that draws an outline. */
  outline?: number[][]
}

/** The convention that holds while none is declared. */
export function namedConvention({
  boxes,
  order = 'xyxy',
}: Pick<Reply, 'boxes'> & { order?: 'xywh' | 'xyxy' | undefined }): BoxConvention {
  return `pixels:${boxes?.[0]?.isPoint ? 'xy' : order}`
}

/** The one reader of answers. Fields come before the text, which beside a null is read only under a declared convention. */
export function readAnswer(reply: Reply, rules: AnswerRules, image: Size): Answer {
  const answer = readAs(reply, rules, image)
  if (reply.rule !== 'point') return answer
  const points = answer.written === 0 && rules.box && pointsOfFamily(rules.box)
  const asPoint = points ? readAs(reply, { ...rules, box: points }, image) : undefined
  return asPoint?.written ? asPoint : { ...answer, boxes: answer.boxes && underRule(answer.boxes, 'point') }
}

function readAs(reply: Reply, rules: AnswerRules, image: Size): Answer {
  const { boxes, text, input, sent } = reply
  const { box = 'pixels:xyxy', maxPixels } = rules
  const frame = { image, input, sent, maxPixels }
  if (boxes) return { boxes: rules.box ? boxes.map((given) => readField(given, reply, box, frame)) : boxes }
  if (!text || (boxes === null && !rules.box)) return { boxes: null }
  const { found, usual } = parsed(reply, box)
  const choices = { first: found?.slice(0, 1), last: found?.slice(-1), all: found?.slice(0, MAX_BOXES) }
  const taken = rules.boxes ? choices[rules.boxes] : usual
  const polygons = taken?.flatMap(({ outline }) => outline ?? []) ?? []
  return {
    boxes: taken?.map((one) => boxFromNumbers(one, box, frame)) ?? null,
    written: found?.length ?? 0,
    ...(polygons.length > 0 && { outline: placePolygons(polygons, box, frame) }),
  }
}

/** Steps are taken to be written as the answer's own field is. */
export function readOwnSteps(
  steps: OwnStep[] | undefined,
  reply: Reply,
  rules: AnswerRules,
  image: Size,
): OwnStep[] | undefined {
  const { box: convention, maxPixels } = rules
  if (!convention) return steps
  const read = (boxes: StepBox[] | undefined): StepBox[] | undefined =>
    boxes?.map((one) => ({ ...one, box: readField(one.box, reply, convention, { image, maxPixels }) }))
  return steps?.map((step) => ({ ...step, boxes: read(step.boxes), crops: read(step.crops) }))
}

/** A declared convention overrules the field's name, but cannot make a point of a box or a box of a point. */
function readField(given: Box, { order: named }: Reply, convention: BoxConvention, frame: Frame): Box {
  const { x1, y1, x2, y2, isPoint } = given
  const numbers = isPoint ? [x1, y1] : named ? [x1, y1, x2 - x1, y2 - y1] : toXyxy(given)
  if (Boolean(isPoint) === isForPoints(convention)) return boxFromNumbers({ numbers }, convention, frame)
  const isYFirst = CONVENTIONS[convention].order.startsWith('y')
  const order = isPoint ? (isYFirst ? 'yx' : 'xy') : (named ?? (isYFirst ? 'yxyx' : 'xyxy'))
  return boxFromNumbers({ numbers, order }, convention, frame)
}

interface Parsed {
  found: Found[] | null
  usual: Found[] | undefined
}

/** The search for the convention that fits reads each text some thirty times. */
const parsedReplies = new WeakMap<Reply, Map<unknown, Parsed>>()

function parsed(reply: Reply, convention: BoxConvention): Parsed {
  const known = parsedReplies.get(reply) ?? new Map<unknown, Parsed>()
  const finders = findersOf(convention)
  if (!known.has(finders)) {
    const text = answerIn(reply.text ?? '', reply.prompt)
    const found = writtenIn(text, convention)
    parsedReplies.set(reply, known.set(finders, { found, usual: found ? usualOf(found, text) : undefined }))
  }
  return known.get(finders) as Parsed
}
