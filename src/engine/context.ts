import type { Runner } from './runs/runner.ts'
import type { Services } from './services.ts'

export interface EngineContext extends Services {
  runner: Runner
  /** Returns its argument, and stops it when the engine closes: for a feature's own child or job. */
  keep<Stoppable extends { stop(): void }>(stoppable: Stoppable): Stoppable
  /** Pauses this process's runs, stops its children and closes the database. */
  close(): Promise<void>
}
