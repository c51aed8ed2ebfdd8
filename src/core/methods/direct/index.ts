import { type Attempt, ask } from '../../agent/attempt.ts'
import type { Course, Method } from '../../agent/method.ts'
import { fill } from '../../agent/prompts.ts'
import { boxFromText } from '../../answers/box-text.ts'
import { clip } from '../../geometry/box.ts'

/** The paper's baseline. */
export const direct: Method = {
  name: 'direct',
  title: 'Direct box',
  summary: 'A baseline: the captioner is asked for the box.',
  stages: ['select'],
  chooser: 'model',
  options: [],
  plan: () => [{ stage: 'select', models: ['captioner'], settings: ['direct'], prompts: ['direct'] }],
  ground: groundDirectly,
}

async function groundDirectly(attempt: Attempt, { enter }: Course): Promise<void> {
  enter('select')
  const { config, query, image, trace } = attempt
  const prompt = fill(config.prompts.direct, { query })
  const reply = await ask(attempt, {
    stage: 'select',
    role: 'captioner',
    wants: 'answer',
    prompt,
    view: { kind: 'whole' },
  })
  const box = boxFromText(reply, config.direct.box, image)
  trace.selection = { outcome: box ? 'chosen' : 'unreadable', chosen: [], steps: [] }
  if (box) trace.prediction = [clip(box, image)]
}
