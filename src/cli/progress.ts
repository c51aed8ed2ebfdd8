import { SingleBar } from 'cli-progress'
import type { DownloadProgress } from '../engine/weights/weights.ts'
import { plain } from './action.ts'

/** A bar on stderr for each label in turn; in a log, a line now and then. */
export class Progress {
  #bar: SingleBar | undefined
  #label: string | undefined

  show(label: string, done: number, total: number, detail = `${done}/${total}`): void {
    const payload = { label: plain(label), detail }
    if (label !== this.#label) {
      this.stop()
      this.#label = label
      this.#bar = new SingleBar({
        format: '{label} [{bar}] {percentage}% {detail}',
        barsize: 24,
        noTTYOutput: true,
        notTTYSchedule: 30_000,
      })
      this.#bar.start(total, done, payload)
    }
    this.#bar?.setTotal(total)
    this.#bar?.update(done, payload)
  }

  download({ id, received, total }: DownloadProgress): void {
    this.show(`Downloading ${id}`, received, total, `${Math.round(received / 1e6)}/${Math.round(total / 1e6)} MB`)
  }

  stop(): void {
    this.#bar?.stop()
    this.#bar = undefined
    this.#label = undefined
  }
}

export async function withProgress<Value>(work: (progress: Progress) => Promise<Value>): Promise<Value> {
  const progress = new Progress()
  try {
    return await work(progress)
  } finally {
    progress.stop()
  }
}
