import { messageOf } from '../errors.ts'
import type { Config } from './config.ts'
import { groundDirectly } from './methods/direct.ts'
import { groundByEvidence } from './methods/evidence.ts'
import { groundAsInPaper } from './methods/paper.ts'
import { type Given, Interruption, type Models, type Oracle } from './ports.ts'
import { segment } from './stages/segment.ts'
import { emptyTrace, type Stage, type Trace } from './trace.ts'

export interface Task {
  query: string
  config: Config
  models: Models
  given?: Given
  oracle?: Oracle
}

/** Finds the object that the query refers to. A failed stage ends up in the trace; only an `Interruption` is thrown. */
export async function ground({ query, config, models, given = {}, oracle }: Task): Promise<Trace> {
  const trace: Trace = { ...emptyTrace(config.method, query), oracle: oracle ? config.oracle : null }
  if (config.masks) trace.masks = []
  let stage: Stage = 'image'
  const enter = (next: Stage): void => {
    stage = next
  }
  try {
    trace.image = await models.imageSize()
    const attempt = { query, config, models, trace, image: trace.image }
    if (config.method === 'direct') await groundDirectly(attempt, enter)
    else {
      if (config.method === 'paper') await groundAsInPaper(attempt, enter, given, oracle)
      else await groundByEvidence(attempt, enter, given.concepts)
      const chosen = trace.candidates.filter(({ number }) => trace.selection?.chosen.includes(number))
      trace.prediction = chosen.map(({ box }) => box)
    }
    enter('segment')
    for (const box of trace.masks ? trace.prediction : []) await segment(attempt, box)
  } catch (error) {
    if (error instanceof Interruption) throw error
    trace.error = { stage, message: messageOf(error) }
  }
  return trace
}
