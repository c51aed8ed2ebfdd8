import type { Dispatcher } from 'undici'
import { z } from 'zod'
import { ANSWER_ROW_KEYS, answerSchema, fieldAnswerOf } from '../../../core/answers/answer.ts'
import { furtherFields } from '../../../core/answers/fields.ts'
import { parsePythonJson } from '../../../core/answers/python-json.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import { readSegmentation } from '../../../core/answers/segmentation.ts'
import { messageOf } from '../../../core/errors.ts'
import { LARGEST_FRACTION, type Size } from '../../../core/geometry/box.ts'
import { runsOf } from '../../../core/geometry/mask.ts'
import { boxesAround } from '../../../core/geometry/outline.ts'
import type { AgentReply } from '../../../core/pipeline/ports.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { ServerFault } from './faults.ts'
import { postJson } from './limited-fetch.ts'

export interface AgentRequest extends Size {
  /** A data URL. */
  image: string
  query: string
}

function refusal(cause: string): ServerFault {
  return new ServerFault('request', `did not answer as an agent must (${cause.slice(0, 200)})`)
}

function rowIn(text: string): unknown {
  try {
    return parsePythonJson(text)
  } catch (error) {
    throw refusal(messageOf(error))
  }
}

/** An empty list says that there is no such object. */
function segmentationIn(value: unknown): Segmentation | null | undefined {
  if (value == null) return value
  try {
    const segmentation = readSegmentation(value)
    if (segmentation === undefined) throw new Error('its segmentation is neither COCO polygons nor RLE')
    if (segmentation && !Array.isArray(segmentation)) runsOf(segmentation)
    return segmentation ?? []
  } catch (error) {
    throw refusal(messageOf(error))
  }
}

export async function askAgent(
  url: string,
  request: AgentRequest,
  rules: AnswerRules,
  dispatcher: Dispatcher,
  signal: AbortSignal,
): Promise<Omit<AgentReply, 'cached' | 'model'>> {
  const started = performance.now()
  const response = await postJson(url, request, dispatcher, signal)
  const row = rowIn(await response.text())
  const { data: answer, error } = answerSchema.safeParse(row)
  if (error) throw refusal(z.prettifyError(error))
  const segmentation = segmentationIn(answer.segmentation)
  const given = fieldAnswerOf(answer)
  const { boxes } = given
  if (boxes === undefined && segmentation === undefined && !answer.text)
    throw refusal('it has no text, no segmentation and no bbox_xyxy, which is null for no answer')
  const isFractions = (boxes ?? boxesAround(segmentation ?? [])).some(
    ({ x2, y2 }) => x2 > 0 && Math.max(x2, y2) <= LARGEST_FRACTION && x2 % 1 !== 0,
  )
  if (isFractions && !rules.box)
    throw refusal(
      `its answer is in fractions; give pixels of ${request.width} x ${request.height}, or set agent.box to 0-1:xyxy`,
    )
  return {
    ...given,
    segmentation,
    text: answer.text ?? '',
    steps: answer.steps,
    score: answer.score,
    fields: furtherFields(row as object, ANSWER_ROW_KEYS),
    promptTokens: answer.prompt_tokens ?? null,
    completionTokens: answer.completion_tokens ?? null,
    durationMs: performance.now() - started,
    notes: [],
  }
}
