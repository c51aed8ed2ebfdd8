import { z } from 'zod'
import { answerRulesSchema, type Reply, readAnswer } from '../../answers/read-answer.ts'
import { storedMask } from '../../answers/segmentation.ts'
import type { Config } from '../../config/config.ts'
import { fill } from '../../config/prompts.ts'
import { shrunkTo } from '../../geometry/box.ts'
import { type Attempt, ask } from '../../pipeline/attempt.ts'
import type { Course, Method } from '../../pipeline/method.ts'
import { CHAT_IMAGE_SIDE } from '../../pipeline/ports.ts'
import { selectionOf } from '../../pipeline/replies.ts'
import type { Trace } from '../../pipeline/trace.ts'

const settings = {
  direct: z
    .strictObject({ ...answerRulesSchema.shape, box: answerRulesSchema.shape.box.unwrap().default('0-1000:xyxy') })
    .prefault({}),
}

const prompts = {
  direct: {
    needs: ['query'],
    text: 'Find "{query}" in this image. Reply with its bounding box alone, as [x1, y1, x2, y2], where x runs from 0 at the left edge to 1000 at the right, and y from 0 at the top to 1000 at the bottom.',
  },
}

declare module '../../config/settings.ts' {
  interface Settings extends Sections<typeof settings> {}
  interface Prompts extends Texts<typeof prompts> {}
}

/** The paper's baseline. */
export const direct: Method = {
  name: 'direct',
  revision: 1,
  title: 'Direct box',
  summary: 'A baseline: the captioner is asked for the box.',
  stages: ['select'],
  chooser: 'model',
  settings,
  prompts,
  plan: () => [{ stage: 'select', models: ['captioner'], settings: ['direct'], prompts: ['direct'] }],
  answers: { section: 'direct', replyIn },
  ground: groundDirectly,
}

/** A model's pixels are those of the copy that it was sent. */
function replyIn({ calls: [call], image }: Trace, { captioner }: Config): Reply {
  const sent = image && captioner.baseUrl ? shrunkTo(image, CHAT_IMAGE_SIDE) : undefined
  return { text: call?.reply, prompt: call?.prompt, sent }
}

async function groundDirectly(attempt: Attempt, { enter }: Course): Promise<void> {
  enter('select')
  const { config, query, image, trace } = attempt
  const prompt = fill(config.prompts.direct, { query })
  await ask(attempt, {
    stage: 'select',
    role: 'captioner',
    wants: 'answer',
    prompt,
    view: { kind: 'whole' },
  })
  const { boxes, outline } = readAnswer(replyIn(trace, config), config.direct, image)
  if (outline) trace.masks = [storedMask(outline, image)]
  trace.selection = selectionOf({ boxes, written: boxes?.length ?? 0 })
  trace.prediction = boxes ?? []
}
