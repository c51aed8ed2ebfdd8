import { EventEmitter } from 'node:events'
import { patchSettings } from '../../core/agent/patch-settings.ts'
import { Interruption } from '../../core/agent/ports.ts'
import type { Settings } from '../../core/agent/settings.ts'
import type { Wait } from '../../core/agent/wait.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { differingKeys } from '../../core/methods/config-differences.ts'
import { resolveConfig } from '../../core/methods/resolve-config.ts'
import { Waits } from '../chat/waits.ts'
import type { Services } from '../services.ts'
import { findRun, type Run } from '../store/runs.ts'
import type { DownloadProgress } from '../weights/weights.ts'
import { driveRun } from './drive-run.ts'
import { checkKeys, prepareModels, withFastestPrecision } from './models-for.ts'
import { isRunning, lockRun } from './run-lock.ts'

const HEARTBEAT_MS = 500
const PAUSED = 'Paused on request.'

interface Driven {
  pause: AbortController
  ended: Promise<void>
  download: DownloadProgress | null
  waits: Waits
}

/** The runs that this process drives. `end` says whether somebody asked for the run to stop. */
export class Runner extends EventEmitter<{ start: [runId: number]; end: [runId: number, wasAsked: boolean] }> {
  readonly #services: Services
  readonly #driven = new Map<number, Driven>()
  /** On a full disk the reason for a pause cannot be stored either. */
  readonly #unstoredReasons = new Map<number, string>()

  constructor(services: Services) {
    super()
    this.#services = services
  }

  get runIds(): number[] {
    return [...this.#driven.keys()]
  }

  /**
   * Starts or resumes a run, or throws at once. The promise resolves when the run is done or paused.
   * `patches` may change what does not decide results: limits, concurrency, keys.
   */
  start(runId: number, patches: unknown[] = []): Promise<void> {
    const { db, workspace } = this.#services
    const run = findRun(db, runId)
    if (!run.settings)
      throw new InputError(`"${run.name}" holds another system's predictions, so there is nothing to resume.`)
    const settings = patchSettings(run.settings, ...patches)
    const config = resolveConfig(settings)
    if (differingKeys(run.settings, settings).length > 0) {
      throw new InputError(`That change would alter the results of "${run.name}". Start a new run from it instead.`)
    }
    checkKeys(this.#services, config)
    const release = this.#lock(run, workspace)
    const driven: Driven = {
      pause: new AbortController(),
      ended: Promise.resolve(),
      download: null,
      waits: new Waits(),
    }
    this.#driven.set(runId, driven)
    this.#unstoredReasons.delete(runId)
    const drive = async (): Promise<void> => {
      this.#store(runId, settings)
      await this.#drive(run, settings, driven)
    }
    driven.ended = drive()
      .catch((error) => driven.pause.abort(new Interruption(messageOf(error))))
      .then(() => this.#recordPause(runId, driven.pause.signal))
      .finally(() => {
        release()
        this.#driven.delete(runId)
        this.emit('end', runId, driven.pause.signal.reason?.message === PAUSED)
      })
    this.emit('start', runId)
    return driven.ended
  }

  /** Also reaches a run that another process drives. Resolves once a run of this process has stopped. */
  async pause(runId: number): Promise<void> {
    const driven = this.#driven.get(runId)
    driven?.pause.abort(new Interruption(PAUSED))
    if (!driven) this.#services.db.prepare('UPDATE runs SET pause_requested = 1 WHERE id = ?').run(runId)
    await driven?.ended
  }

  async pauseAll(): Promise<void> {
    await Promise.all(this.runIds.map((runId) => this.pause(runId)))
  }

  /** Its cached calls stay, so the same run costs nothing a second time. */
  async delete(runId: number): Promise<void> {
    const { db, workspace } = this.#services
    if (this.#driven.has(runId)) await this.pause(runId)
    const release = this.#lock(findRun(db, runId), workspace)
    try {
      db.prepare('DELETE FROM runs WHERE id = ?').run(runId)
    } finally {
      release()
    }
  }

  isRunning(runId: number): boolean {
    return this.#driven.has(runId) || isRunning(this.#services.workspace, runId)
  }

  pauseReasonOf(run: Run): string | null {
    return this.#unstoredReasons.get(run.id) ?? run.pauseReason
  }

  /** The weights that the run is waiting for. */
  downloadOf(runId: number): DownloadProgress | null {
    return this.#driven.get(runId)?.download ?? null
  }

  waitOf(runId: number): Wait | null {
    return this.#driven.get(runId)?.waits.longest ?? null
  }

  #lock(run: Run, workspace: string): () => void {
    const release = lockRun(workspace, run.id)
    if (!release)
      throw new InputError(`"${run.name}" is already running, here or in another Groundscope. Pause it first.`)
    return release
  }

  #store(runId: number, settings: Settings): void {
    this.#services.db
      .prepare('UPDATE runs SET settings = ?, pause_reason = NULL, pause_requested = 0 WHERE id = ?')
      .run(JSON.stringify(settings), runId)
  }

  async #drive({ id: runId, finished, parentId }: Run, asked: Settings, driven: Driven): Promise<void> {
    const { pause } = driven
    let counted: number | undefined
    const beat = (): void => {
      const now = performance.now()
      try {
        const requested = this.#services.db
          .prepare('UPDATE runs SET elapsed_ms = elapsed_ms + ? WHERE id = ? RETURNING pause_requested')
          .pluck()
          .all(now - (counted ?? now), runId)
        if (requested[0]) pause.abort(new Interruption(PAUSED))
      } catch (error) {
        pause.abort(new Interruption(`The workspace cannot be written: ${messageOf(error)}.`))
      }
      counted &&= now
    }
    const heartbeat = setInterval(beat, HEARTBEAT_MS)
    try {
      const onDownload = (progress: DownloadProgress): void => {
        driven.download = progress
      }
      await prepareModels(this.#services, resolveConfig(asked), onDownload, pause.signal)
      driven.download = null
      // A run keeps the precision of its own results, and of those that it starts from.
      const settings = finished === 0 && parentId === null ? await withFastestPrecision(this.#services, asked) : asked
      if (settings !== asked) this.#store(runId, settings)
      counted = performance.now()
      await driveRun(this.#services, runId, resolveConfig(settings), pause, driven.waits)
    } finally {
      clearInterval(heartbeat)
      beat()
    }
  }

  #recordPause(runId: number, paused: AbortSignal): void {
    if (!paused.aborted) return
    const reason = messageOf(paused.reason)
    try {
      this.#services.db.prepare('UPDATE runs SET pause_reason = ? WHERE id = ?').run(reason, runId)
    } catch {
      this.#unstoredReasons.set(runId, reason)
    }
  }
}
