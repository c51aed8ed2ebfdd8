import { clip } from '../../geometry/box.ts'
import { boxFromText } from '../../geometry/box-text.ts'
import { type Attempt, ask } from '../attempt.ts'
import { fill } from '../prompts.ts'
import type { Stage } from '../trace.ts'

/** The paper's baseline: the vision-language model is asked for the box. */
export async function groundDirectly(attempt: Attempt, enter: (stage: Stage) => void): Promise<void> {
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
