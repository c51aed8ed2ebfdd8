import type { z } from 'zod'
import type { Reply } from '../answers/read-answer.ts'
import type { Config } from '../config/config.ts'
import type { Prompt } from '../config/prompts.ts'
import type { PromptName, Settings } from '../config/settings.ts'
import type { Attempt } from './attempt.ts'
import type { Given, Oracle } from './ports.ts'
import type { Call, Stage, Trace } from './trace.ts'

/** A stage that a config will run. */
export interface Step {
  stage: Stage
  /** Whom it calls. The matcher and the segmenter are always embedded. */
  models?: Call['role'][]
  /** The sections of the config that it reads, beside those of its models. */
  settings?: (keyof Settings)[]
  /** The one most often worth editing comes last. */
  prompts?: PromptName[]
  /** The method whose revisions change it, where others borrow it. */
  of?: string
}

/** One expression's way through a method. */
export interface Course {
  /** Names the stage that a failure from here on belongs to. */
  enter(stage: Stage): void
  given: Given
  oracle: Oracle | undefined
}

/** What it takes to read a trace. */
export interface Traits {
  name: string
  title: string
  /** In order, those that each of its traces shows, whether they ran or not. */
  stages: Stage[]
  /** A model reasons its way to the answer; the evidence is summed by code. */
  chooser: 'model' | 'evidence'
}

/** A way to ground an expression. Whatever depends on the method asks it, and nothing compares its name. */
export interface Method extends Traits {
  /** Raise it when one config would give other results. Runs of a lower one can then be read, but not resumed. */
  revision: number
  summary: string
  /** The sections of the config and the prompts that it alone uses. */
  settings?: z.ZodRawShape
  prompts?: Record<string, Prompt>
  /** Keys that a method which does not list them refuses to have changed, rather than pass over them in silence. */
  options?: string[]
  /** By default it takes a lower threshold and looks for small targets too. */
  searchesWidely?: boolean
  /** The detector follows `precision` too. That moves boxes a little, so it is for a method whose time the detector takes. */
  detectsAtPrecision?: boolean
  /** Throws for a config that it cannot honour. */
  check?(config: Config): void
  /** For a method whose model writes the box itself: the section with the rules to read it by, and what it wrote. */
  answers?: { section: 'direct' | 'agent'; replyIn(trace: Trace, config: Config): Reply }
  plan(config: Config): Step[]
  /** Fills in the trace. Chosen candidates become the prediction by themselves. */
  ground(attempt: Attempt, course: Course): Promise<void>
}
