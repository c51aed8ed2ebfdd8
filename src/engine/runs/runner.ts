import { patchSettings } from '../../core/agent/patch-settings.ts'
import { Interruption } from '../../core/agent/ports.ts'
import type { Settings } from '../../core/agent/settings.ts'
import type { Failure } from '../../core/errors.ts'
import { failureOf, InputError } from '../../core/errors.ts'
import { differingKeys } from '../../core/methods/config-differences.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { type Move, withMovedServers } from '../../core/runs/moved.ts'
import type { JobControl, StartedJob } from '../jobs/jobs.ts'
import { requireWritable } from '../store/database.ts'
import type { Run } from '../store/runs.ts'
import { addElapsed, deleteRun, findRun, requestPause, saveSettings, setPause } from '../store/runs.ts'
import { write } from '../store/write.ts'
import { driveRun, interruptionOf } from './drive-run.ts'
import { checkKeys, prepareModels, withFastestPrecision } from './models-for.ts'
import { isRunning, lockRun } from './run-lock.ts'
import type { Services } from './services.ts'
import { unwritable } from './write-progress.ts'

const HEARTBEAT_MS = 500

export type RunServices = Services & { runner: Runner }

const pausedOnRequest = (): Interruption => new Interruption('Paused on request.', { code: 'stopped' })

/** Drives runs, each as a job. */
export class Runner {
  readonly #services: Services
  /** On a full disk the reason for a pause cannot be stored either. */
  readonly #unstoredPauses = new Map<number, Failure>()

  constructor(services: Services) {
    this.#services = services
  }

  /** Those that this process drives. */
  get runIds(): number[] {
    return this.#services.jobs.list('run').map(({ subject }) => subject as number)
  }

  /**
   * Starts or resumes a run. Its job ends when the run is done or paused, and never fails.
   * `patches` may change what does not decide results: limits, concurrency, keys. `moves` give servers new addresses.
   */
  async start(runId: number, patches: unknown[] = [], moves: readonly Move[] = []): Promise<StartedJob<void>> {
    const { db, workspace, jobs } = this.#services
    const run = findRun(db, runId)
    if (!run.settings)
      throw new InputError(`"${run.name}" holds another system's predictions, so there is nothing to resume.`)
    requireWritable(db)
    const moved = withMovedServers(run.settings, moves)
    const settings = patchSettings(moved, ...patches)
    const differing = differingKeys(moved, settings)
    if (differing.length > 0) {
      const isAddress = differing.some((key) => /\.(baseUrl|url)$/.test(key))
      throw new InputError(
        `That change would alter the results of "${run.name}". Start a new run from it instead.`,
        isAddress ? { code: 'address-changed' } : undefined,
      )
    }
    checkKeys(this.#services, resolveConfig(settings))
    const release = await lockRun(workspace, run)
    this.#unstoredPauses.delete(runId)
    return jobs.start({ kind: 'run', title: run.name, subject: runId }, (job) =>
      this.#drive(run, settings, job)
        .catch((error) => job.interrupt(interruptionOf(error)))
        .then(() => this.#recordPause(runId, job.signal))
        .finally(release),
    )
  }

  /** The same, to its end. */
  async finish(runId: number, patches: unknown[] = []): Promise<void> {
    await (await this.start(runId, patches)).ended
  }

  /** Also reaches a run that another process drives. Resolves once a run of this process has stopped. */
  async pause(runId: number): Promise<void> {
    const { db } = this.#services
    await (this.jobOf(runId)?.cancel() ?? write(db, () => requestPause(db, runId)))
  }

  /** Its cached calls stay, so the same run costs nothing a second time. */
  async delete(runId: number): Promise<void> {
    const { db, workspace } = this.#services
    await this.jobOf(runId)?.cancel()
    const release = await lockRun(workspace, findRun(db, runId))
    await write(db, () => deleteRun(db, runId)).finally(release)
  }

  jobOf(runId: number): StartedJob | undefined {
    return this.#services.jobs.find('run', runId)
  }

  isRunning(runId: number): boolean {
    return this.jobOf(runId) !== undefined || isRunning(this.#services.workspace, runId)
  }

  pauseOf({ id, pauseReason, pauseProblem }: Run): Failure | null {
    const stored = pauseReason === null ? null : failureOf({ message: pauseReason, problem: pauseProblem })
    return this.#unstoredPauses.get(id) ?? stored
  }

  async #drive(run: Run, asked: Settings, job: JobControl): Promise<void> {
    const { id, finished, parentId } = run
    const { db } = this.#services
    await write(db, () => {
      saveSettings(db, id, asked)
      setPause(db, id, null)
    })
    let counted: number | undefined
    const beat = (): Promise<void> => {
      const now = performance.now()
      const elapsed = now - (counted ?? now)
      counted &&= now
      return write(db, () => addElapsed(db, id, elapsed)).then(
        ({ isPauseRequested }) => void (isPauseRequested && job.interrupt(pausedOnRequest())),
        (error) => job.interrupt(unwritable(error)),
      )
    }
    const heartbeat = setInterval(beat, HEARTBEAT_MS)
    try {
      await prepareModels(this.#services, resolveConfig(asked), job)
      // A run keeps the precision of its own results, and of those that it starts from.
      const settings = finished === 0 && parentId === null ? await withFastestPrecision(this.#services, asked) : asked
      if (settings !== asked) await write(db, () => saveSettings(db, id, settings))
      counted = performance.now()
      await driveRun(this.#services, run, resolveConfig(settings), job)
    } finally {
      clearInterval(heartbeat)
      await beat()
    }
  }

  async #recordPause(runId: number, { aborted, reason }: AbortSignal): Promise<void> {
    if (!aborted) return
    const { db } = this.#services
    const why = failureOf(failureOf(reason).problem.code === 'stopped' ? pausedOnRequest() : reason)
    await write(db, () => setPause(db, runId, why)).catch(() => this.#unstoredPauses.set(runId, why))
  }
}
