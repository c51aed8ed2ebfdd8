import type { Trashed } from '../../contract/workspace.ts'
import type { Failure } from '../../core/errors.ts'
import { failureOf } from '../../core/errors.ts'
import { Interruption } from '../../core/pipeline/ports.ts'
import type { Setup } from '../../core/runs/layers.ts'
import type { Move } from '../../core/runs/moved.ts'
import type { JobControl, StartedJob, Stopping } from '../jobs/jobs.ts'
import { requireWritable } from '../store/database.ts'
import { probeRunIdsOf } from '../store/probes.ts'
import { reopenAnswers } from '../store/results.ts'
import type { Run } from '../store/runs.ts'
import { addElapsed, findRun, PAUSE, PAUSE_NOW, requestPause, saveLimits, saveSetup, setPause } from '../store/runs.ts'
import { storedServers } from '../store/servers.ts'
import { giveUpCallsOut } from '../store/spending.ts'
import { moveToTrash } from '../store/trash.ts'
import { write } from '../store/write.ts'
import type { Turns } from './drive-run.ts'
import { driveRun, interruptionOf } from './drive-run.ts'
import { checkBeforeRunning, prepareModels, withFastestPrecision } from './models-for.ts'
import { resumedSetup } from './resumable.ts'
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
   * `patches` may change what does not decide results: limits, concurrency, keys; and the box convention of a run that
   * has no answer yet or is paused over it. `moves` give servers new addresses.
   */
  async start(
    runId: number,
    patches: unknown[] = [],
    moves: readonly Move[] = [],
    turns?: Turns,
  ): Promise<StartedJob<void>> {
    const { db, workspace, jobs } = this.#services
    const run = findRun(db, runId)
    const { readsAgain, ...setup } = resumedSetup(run, { patches, moves, servers: storedServers(db) })
    requireWritable(db)
    checkBeforeRunning(this.#services, setup.config)
    const release = await lockRun(workspace, run)
    this.#unstoredPauses.delete(runId)
    return jobs.start({ kind: 'run', title: run.name, subject: runId }, (job) =>
      this.#drive(run, setup, readsAgain, job, turns)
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
  async pause(runId: number, { now }: Stopping = {}): Promise<void> {
    const { db } = this.#services
    await (this.jobOf(runId)?.cancel({ now }) ?? write(db, () => requestPause(db, runId, now ? PAUSE_NOW : PAUSE)))
  }

  /** Before closing, which would drop the calls in flight. */
  async pauseAll(options?: Stopping): Promise<void> {
    await Promise.all(this.runIds.map((runId) => this.pause(runId, options)))
  }

  /** To the trash, with its probes. Its replies stay, for the runs that were made from it. */
  async delete(runId: number): Promise<Trashed> {
    const { db, workspace, jobs } = this.#services
    await jobs.find('probe', runId)?.cancel({ now: true })
    const releases: (() => void)[] = []
    try {
      for (const id of [runId, ...probeRunIdsOf(db, runId)]) {
        await this.jobOf(id)?.cancel({ now: true })
        releases.push(await lockRun(workspace, findRun(db, id)))
      }
      return await write(db, () => moveToTrash(db, 'run', findRun(db, runId)))
    } finally {
      for (const release of releases) release()
    }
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

  async #drive(run: Run, asked: Setup, readsAgain: boolean, job: JobControl, turns?: Turns): Promise<void> {
    const { id, finished, errors, total, parentId } = run
    const { db } = this.#services
    await write(db, () => {
      saveSetup(db, id, asked)
      saveLimits(db, run.owner, asked.config.limits)
      if (readsAgain) reopenAnswers(db, id)
      giveUpCallsOut(db, id)
      setPause(db, id, null)
    })
    // So that every process can tell that it only waits for its calls in flight.
    job.signal.addEventListener('abort', () => void write(db, () => requestPause(db, id)).catch(() => {}))
    let counted: number | undefined
    const beat = (): Promise<void> => {
      const now = performance.now()
      const elapsed = now - (counted ?? now)
      counted &&= now
      return write(db, () => addElapsed(db, id, elapsed)).then(
        (request) => void (request && job.interrupt(pausedOnRequest(), { now: request === PAUSE_NOW })),
        (error) => job.interrupt(unwritable(error)),
      )
    }
    const heartbeat = setInterval(beat, HEARTBEAT_MS)
    try {
      if (readsAgain || finished - errors < total) await prepareModels(this.#services, asked.config, job)
      // A run keeps the precision of its own results, and of those that it starts from.
      const setup = finished === 0 && parentId === null ? await withFastestPrecision(this.#services, asked) : asked
      if (setup !== asked) await write(db, () => saveSetup(db, id, setup))
      counted = performance.now()
      await driveRun(this.#services, run, setup.config, job, turns)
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
