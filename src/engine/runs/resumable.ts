import { InputError } from '../../core/errors.ts'
import { methodOf } from '../../core/methods/index.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { configDifferences, differingKeys } from '../../core/runs/differences.ts'
import { configFrom, type Layers, type Setup } from '../../core/runs/layers.ts'
import { type RunRecord, retiredMethodOf } from '../../core/runs/record.ts'
import type { Run } from '../store/runs.ts'

const READING = /^(direct|agent)\.(box|boxes|maxPixels)$/

/** One run's results all come from one method. */
export function requireResumable(run: Run): asserts run is Run & { record: RunRecord; settings: object } {
  if (!run.record)
    throw new InputError(`"${run.name}" holds another system's predictions, so there is nothing to resume.`)
  const retired = retiredMethodOf(run.record)
  if (retired)
    throw new InputError(`"${run.name}" was made by ${retired}, which no longer runs, so it cannot be resumed.`, {
      code: 'method-retired',
    })
}

/** The config that a run goes on with, and whether its answers are then read again. Throws where results would change. */
export function resumedSetup(
  run: Run,
  layers: Pick<Layers, 'patches' | 'moves' | 'servers'>,
): Setup & { readsAgain: boolean } {
  requireResumable(run)
  const base = carriedOver(run.settings)
  const before = configFrom({ base, moves: layers.moves })
  // A key that came after the run has no say.
  const drifted = configDifferences([run.record, before.record]).filter(({ values: [then] }) => then !== null)
  if (drifted.length > 0) {
    const keys = drifted.map(({ key }) => key).join(', ')
    throw new InputError(`"${run.name}" cannot be resumed: its config now gives other values for ${keys}.`, {
      code: 'method-retired',
    })
  }
  const setup = configFrom({ base, ...layers })
  const changed = differingKeys(before.record, setup.record)
  const mayReadAgain =
    methodOf(setup.config).answers && (run.pauseProblem?.code === 'misread' || run.finished === run.errors)
  const differing = changed.filter((key) => !(mayReadAgain && READING.test(key)))
  if (differing.length === 0) return { ...setup, readsAgain: changed.length > 0 }
  throw new InputError(
    `That change would alter the results of "${run.name}". Start a new run from it instead.`,
    differing.some((key) => /\.(baseUrl|url)$/.test(key)) ? { code: 'address-changed' } : undefined,
  )
}

/** For advice that would otherwise end in a refusal. */
export function isResumable(run: Run): boolean {
  try {
    resumedSetup(run, {})
    return true
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

export function hasWorkLeft({ finished, total, errors, pauseProblem }: Run): boolean {
  return finished < total || errors > 0 || pauseProblem?.code === 'misread'
}
