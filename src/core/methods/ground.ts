import type { Config } from '../config/config.ts'
import { messageOf } from '../errors.ts'
import { wholeOf } from '../geometry/box.ts'
import { type Given, Interruption, type Models, type Oracle } from '../pipeline/ports.ts'
import { segment } from '../pipeline/stages/segment.ts'
import { emptyTrace, type Stage, type Trace } from '../pipeline/trace.ts'
import { methodOf } from './index.ts'
import { getsSecondOpinion } from './rules.ts'
import { addSecondOpinion } from './second-opinion.ts'

export interface Task {
  query: string
  config: Config
  models: Models
  given?: Given
  oracle?: Oracle
}

/** Finds the object that the expression refers to. A failed stage ends up in the trace; only an `Interruption` is thrown. */
export async function ground({ query, config, models, given = {}, oracle }: Task): Promise<Trace> {
  const trace: Trace = { ...emptyTrace(config.method, query), oracle: oracle ? config.oracle : null }
  if (config.masks) trace.masks = []
  let stage: Stage = 'image'
  const enter = (next: Stage): void => {
    stage = next
  }
  try {
    trace.image = await models.imageSize()
    const attempt = { query, config, models, trace, image: trace.image, picture: wholeOf(trace.image) }
    await methodOf(config).ground(attempt, { enter, given, oracle })
    const chosen = trace.candidates.filter(({ number }) => trace.selection?.chosen.includes(number))
    trace.prediction.push(...chosen.map(({ box }) => box))
    enter('confidence')
    if (getsSecondOpinion(config)) await addSecondOpinion({ ...attempt, models, picture: wholeOf(trace.image) })
    enter('segment')
    // A model that drew its own mask keeps it.
    for (const box of config.masks && !trace.masks?.length ? trace.prediction : []) await segment(attempt, box)
  } catch (error) {
    if (error instanceof Interruption) throw error
    trace.error = { stage, message: messageOf(error) }
  }
  return trace
}
