import type { SampleFilter } from '../../contract/filter.ts'
import { selectsByResults } from '../runs/choose-samples.ts'
import type { Database } from '../store/database.ts'
import { findRun } from '../store/runs.ts'
import type { SharedRun, SharedSamples } from './shared-samples.ts'

const TOO_UNLIKELY = 1e-3

/**
 * Whether the shared samples are all wrong, or all right, in a run that is otherwise not. That gives away a choice which
 * nothing recorded, such as predictions made elsewhere for a run's exported failures.
 */
function isTooUniform({ run, correct }: SharedRun, countImages: () => number): boolean {
  if (correct.length >= run.scored || correct.some((hit) => hit !== correct[0])) return false
  const accuracy = run.correct / run.scored
  return (correct[0] ? accuracy : 1 - accuracy) ** countImages() < TOO_UNLIKELY
}

/** The names of the runs whose results chose the shared samples. */
export function choosersOf(db: Database, { runs, images }: SharedSamples, filter: SampleFilter): string[] {
  const known = [
    ...(selectsByResults(filter) ? [findRun(db, filter.run ?? (runs[0] as SharedRun).run.id).name] : []),
    ...runs.flatMap(({ run }) => run.chosenBy ?? []),
  ]
  if (known.length > 0) return [...new Set(known)]
  const countImages = (): number => new Set(images).size
  return runs.filter((run) => isTooUniform(run, countImages)).map(({ run }) => run.name)
}
