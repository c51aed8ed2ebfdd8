import type { Reply } from '../answers/read-answer.ts'
import type { Config } from '../config/config.ts'
import type { PromptName } from '../config/prompts.ts'
import type { PinnedSettings, Settings } from '../config/settings.ts'
import type { Attempt } from './attempt.ts'
import type { Given, Oracle } from './ports.ts'
import type { Call, Stage, Trace } from './trace.ts'

/** A stage that a config will run. */
export interface Step {
  stage: Stage
  /** Whom it calls. The checker and the matcher are always embedded. */
  models?: Call['role'][]
  /** The sections of the config that it reads, beside those of its models. */
  settings?: (keyof Settings)[]
  /** The one most often worth editing comes last. */
  prompts?: PromptName[]
}

/** Settings that only some methods take. The others refuse them, rather than pass over them in silence. */
export type Option =
  | 'oracle'
  | 'describe.attentive'
  | 'select.generalised'
  | 'select.evidence'
  | 'select.form=marks'
  | 'marks.lookAgain'
  | 'agent.url'

/** One expression's way through a method. */
export interface Course {
  /** Names the stage that a failure from here on belongs to. */
  enter(stage: Stage): void
  given: Given
  oracle: Oracle | undefined
}

export type Traits = Pick<Method, 'name' | 'title' | 'stages' | 'chooser'>

/** A way to ground an expression. Whatever depends on the method asks it, and nothing compares its name. */
export interface Method {
  name: string
  title: string
  summary: string
  /** Those that each of its traces shows, whether they ran or not. */
  stages: Stage[]
  /** A model reasons its way to the answer; the evidence is summed by code. */
  chooser: 'model' | 'evidence'
  options: Option[]
  /** Whether settings that name another method mean this one, as they did in an earlier release. */
  claims?(settings: PinnedSettings): boolean
  /** Whether, by default, it takes a lower threshold and looks for small targets too. */
  searchesWidely?(settings: Settings): boolean
  /** Throws for settings that it cannot honour. */
  check?(config: Config): void
  /** For a method whose model writes the box itself: the section with the rules to read it by, and what it wrote. */
  answers?: { section: 'direct' | 'agent'; replyIn(trace: Trace, config: Config): Reply }
  plan(config: Config): Step[]
  /** Fills in the trace. Chosen candidates become the prediction by themselves. */
  ground(attempt: Attempt, course: Course): Promise<void>
}
