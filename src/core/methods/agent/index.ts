import { readAnswer, readOwnSteps } from '../../answers/read-answer.ts'
import { InputError } from '../../errors.ts'
import { record } from '../../pipeline/attempt.ts'
import type { Method } from '../../pipeline/method.ts'
import { selectionOf } from '../../pipeline/replies.ts'

export const agent: Method = {
  name: 'agent',
  revision: 1,
  title: 'Your own agent',
  summary: 'Your agent, behind HTTP, gets the image and the expression, and answers with a box and its steps.',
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
    const { boxes, order, text, steps, score, fields, ...spending } = await attempt.models.agent(attempt.query)
    record(attempt, { stage: 'agent', role: 'agent', prompt: attempt.query, reply: text, thinking: null }, spending)
    const [reply, rules] = [{ boxes, order, text }, attempt.config.agent]
    const answer = readAnswer(reply, rules, attempt.image)
    Object.assign(attempt.trace, {
      given: { boxes, order },
      steps: readOwnSteps(steps, reply, boxes === undefined ? {} : rules, attempt.image),
      score,
      fields,
      prediction: [...(answer.boxes ?? [])],
      selection: selectionOf(answer),
    })
  },
}
