import type { Traits } from '../pipeline/method.ts'
import { STAGES, type Stage, type Trace } from '../pipeline/trace.ts'
import { findMethod } from './index.ts'

/** Another system's predictions. They are a kind of run and no method: nothing here can make them again. */
export const IMPORTED: Traits = {
  name: 'imported',
  title: 'Imported predictions',
  stages: ['answer'],
  chooser: 'model',
}

/** A trace, or a run's summary, whose method is null for an import. */
type Made = { method: string | null } & Partial<Pick<Trace, 'calls'>>

/** A method that this version lacks is told by its trace alone, so that its runs stay readable. */
export function traitsOf({ method, calls = [] }: Made): Traits {
  if (method === null || method === IMPORTED.name) return IMPORTED
  const known = findMethod(method)
  if (known) return known
  // The filter calls no model.
  const called = calls.flatMap(({ stage }) => (stage === 'detect' ? [stage, 'filter'] : stage))
  const stages = inOrder([called, ['select']]).filter((stage) => stage !== 'confidence' && stage !== 'segment')
  return { name: method, title: method, stages, chooser: 'model' }
}

/** Otherwise it gives a box and no more, and no stage can be blamed. */
export function hasCandidates(made: Made): boolean {
  return traitsOf(made).stages.includes('filter')
}

/** Whether a model chose among candidates, with steps of reasoning to count and the chance to reject them all. */
export function hasReasoning(made: Made): boolean {
  return hasCandidates(made) && traitsOf(made).chooser === 'model'
}

/** In order, the stages that the traces' methods have, and any other that ran. */
export function stagesOf(...traces: Trace[]): Stage[] {
  const ran = traces.map(({ calls, error }) => [...calls, ...(error ? [error] : [])].map(({ stage }) => stage))
  return inOrder([...traces.map((trace) => traitsOf(trace).stages), ...ran.map((stages) => [...new Set(stages)])])
}

/** The stages of all these lists in one order. A method's own stage stays next to its neighbours. */
export function inOrder(lists: readonly (readonly Stage[])[]): Stage[] {
  const order = [...STAGES]
  for (const list of lists)
    for (const [at, stage] of list.entries()) {
      if (order.includes(stage)) continue
      const previous = list[at - 1]
      const next = list.find((later) => order.includes(later)) ?? 'confidence'
      order.splice(previous ? order.indexOf(previous) + 1 : order.indexOf(next), 0, stage)
    }
  return order.filter((stage) => lists.some((list) => list.includes(stage)))
}
