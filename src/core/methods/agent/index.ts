import { type Answer, readAnswer, readOwnSteps } from '../../answers/read-answer.ts'
import { placeOutline, storedMask } from '../../answers/segmentation.ts'
import { InputError } from '../../errors.ts'
import { boxesAround } from '../../geometry/outline.ts'
import { record } from '../../pipeline/attempt.ts'
import type { Method } from '../../pipeline/method.ts'
import { selectionOf } from '../../pipeline/replies.ts'

export const agent: Method = {
  name: 'agent',
  revision: 1,
  title: 'Your own agent',
  summary:
    'Your agent, behind HTTP, gets the image and the expression, and answers with a box or a mask, and its steps.',
  stages: ['agent'],
  chooser: 'model',
  options: ['agent.url'],

  check(config) {
    if (!config.agent.url) throw new InputError("Give the agent's address (agent.url).")
    if (config.limits.cost !== null)
      throw new InputError('An agent has no price, so it takes a cap on tokens and none on cost.')
  },

  plan: () => [{ stage: 'agent', models: ['agent'], settings: ['agent'] }],

  answers: {
    section: 'agent',
    replyIn: ({ given, prediction, calls }) => ({ ...(given ?? { boxes: prediction }), text: calls[0]?.reply }),
  },

  async ground(attempt, { enter }) {
    enter('agent')
    const { boxes, order, segmentation, text, steps, score, fields, ...spending } = await attempt.models.agent(
      attempt.query,
    )
    record(attempt, { stage: 'agent', role: 'agent', prompt: attempt.query, reply: text, thinking: null }, spending)
    const [reply, rules] = [{ boxes, order, text }, attempt.config.agent]
    const { image, trace } = attempt
    const read = readAnswer(reply, rules, image)
    const drawn = segmentation && placeOutline(segmentation, (boxes && read.boxes) ?? [], rules, image)
    const answer: Answer = drawn && !boxes ? { boxes: boxesAround(drawn) } : read
    const outline = drawn ?? answer.outline
    if (outline || drawn === null) trace.masks = outline ? [storedMask(outline, image, 'the image')] : []
    Object.assign(trace, {
      // A box around a mask is in pixels already, so no other convention can read it better.
      given: drawn && !boxes ? { boxes: [] } : { boxes, order },
      steps: readOwnSteps(steps, reply, boxes === undefined ? {} : rules, image),
      score,
      fields,
      prediction: [...(answer.boxes ?? [])],
      selection: selectionOf(answer),
    })
  },
}
