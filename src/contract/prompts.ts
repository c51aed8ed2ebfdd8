import type { Projection } from '../core/comparison/trial.ts'
import type { PromptName } from '../core/config/settings.ts'
import type { Rate } from '../core/statistics/statistics.ts'

/** A stretch of a prompt, against the version that it was made from. */
export interface DiffPart {
  text: string
  change: 'added' | 'removed' | null
}

export interface PromptUse extends Pick<Rate, 'scored' | 'correct' | 'accuracy'> {
  id: number
  name: string
  /** Why its accuracy is no benchmark figure. */
  labels: string[]
  /** For a trial: on the whole of the run that it was drawn from. */
  projected: (Projection & { baseId: number; base: string }) | null
}

export interface PromptVersion {
  /** 0 is the default, and the others count in the order of their first use. */
  number: number
  text: string
  /** The version in the parent of its first run, or else the default. Null for the default. */
  from: number | null
  diff: DiffPart[]
  runs: PromptUse[]
}

export interface PromptHistory {
  name: PromptName
  versions: PromptVersion[]
}
