import type { Demo } from '../../contract/system.ts'
import { findRun, listRuns } from '../store/runs.ts'
import type { EngineContext } from './context.ts'
import { createDemo } from './demo.ts'

/** Drives the demo's runs one after the other, so that neither is charged the other's time. */
export class DemoDriver {
  readonly #context: EngineContext
  #current: Promise<Demo> | null = null
  #last: Demo | undefined

  constructor(context: EngineContext) {
    this.#context = context
  }

  get current(): Promise<Demo> | null {
    return this.#current
  }

  /** Goes on with a demo that was paused, as by a failed download, rather than leave its runs behind. */
  start(): Promise<Demo> {
    if (this.#current) return this.#current
    const started =
      this.#last && this.#isUnfinished(this.#last) ? Promise.resolve(this.#last) : createDemo(this.#context)
    this.#current = started
    void started
      .then((demo) => this.#drive(demo))
      // The caller hears of a failed import, and a run that the user has deleted or started needs no driving.
      .catch(() => {})
      .finally(() => {
        this.#current = null
      })
    return started
  }

  #isUnfinished({ runIds }: Demo): boolean {
    const runs = listRuns(this.#context.db).filter(({ id }) => runIds.includes(id))
    return runs.length === runIds.length && runs.some(({ finished, errors, total }) => finished - errors < total)
  }

  async #drive(demo: Demo): Promise<void> {
    const { db, runner } = this.#context
    this.#last = demo
    for (const runId of demo.runIds) {
      await runner.finish(runId)
      if (findRun(db, runId).pauseReason) return
    }
  }
}
