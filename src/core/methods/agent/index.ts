import { record } from '../../agent/attempt.ts'
import type { Method } from '../../agent/method.ts'
import type { Selection } from '../../agent/trace.ts'
import { InputError } from '../../errors.ts'
import type { Box } from '../../geometry/box.ts'

export function selectionOf(boxes: readonly Box[] | null, lacking: Selection['outcome'] = 'no-answer'): Selection {
  return { outcome: !boxes ? lacking : boxes.length > 0 ? 'chosen' : 'rejected', chosen: [], steps: [] }
}

export const agent: Method = {
  name: 'agent',
  title: 'Your own agent',
  summary: 'Your agent, behind HTTP, gets the picture and the query, and answers with a box and its steps.',
  stages: ['agent'],
  chooser: 'model',
  options: ['agent.url'],

  check(config) {
    if (!config.agent.url) throw new InputError("Give the agent's address (agent.url).")
    if (config.limits.cost !== null)
      throw new InputError('An agent has no price, so it takes a cap on tokens and none on cost.')
  },

  plan: () => [{ stage: 'agent', models: ['agent'], settings: ['agent'] }],

  async ground(attempt, { enter }) {
    enter('agent')
    const { boxes, text, steps, score, fields, ...spending } = await attempt.models.agent(attempt.query)
    record(attempt, { stage: 'agent', role: 'agent', prompt: attempt.query, reply: text, thinking: null }, spending)
    Object.assign(attempt.trace, {
      steps,
      score,
      fields,
      prediction: [...(boxes ?? [])],
      selection: selectionOf(boxes),
    })
  },
}
