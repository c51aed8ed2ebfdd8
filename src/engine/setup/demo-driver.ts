import type { Demo } from '../../contract/system.ts'
import type { EngineContext } from '../context.ts'
import { createDemo } from '../runs/demo.ts'
import { findRun } from '../store/runs.ts'

/** Drives the demo's runs one after the other, so that neither is charged the other's time. */
export class DemoDriver {
  readonly #context: EngineContext
  #current: Promise<Demo> | null = null

  constructor(context: EngineContext) {
    this.#context = context
  }

  get current(): Promise<Demo> | null {
    return this.#current
  }

  start(): Promise<Demo> {
    if (this.#current) return this.#current
    const demo = createDemo(this.#context)
    this.#current = demo
    void demo
      .then(({ runIds }) => this.#drive(runIds))
      // The caller hears of a failed import, and a run that the user has deleted or started needs no driving.
      .catch(() => {})
      .finally(() => {
        this.#current = null
      })
    return demo
  }

  async #drive(runIds: number[]): Promise<void> {
    const { db, runner } = this.#context
    for (const runId of runIds) {
      await runner.start(runId)
      if (findRun(db, runId).pauseReason) return
    }
  }
}
