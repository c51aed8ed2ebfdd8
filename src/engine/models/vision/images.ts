import { stat } from 'node:fs/promises'
import { LRUCache } from 'lru-cache'
import type { Box, Size } from '../../../core/geometry/box.ts'
import { partsOf } from '../../../core/geometry/image-address.ts'
import type { ImageView } from '../../../core/pipeline/ports.ts'
import { WorkerProcess } from '../../workers/worker-process.ts'

export interface ImageFacts extends Size {
  hash: string
  /** The part inside a plain border, where it has one. */
  picture?: Box
}

export type ImageOperations = {
  inspect(path: string): Promise<ImageFacts>
  file(path: string): Promise<Uint8Array>
  render(input: { path: string; view: ImageView; maxSide: number | undefined }): Promise<Uint8Array>
}

/** Some file systems keep times only to two seconds, so a file that changed more lately could change again unseen. */
const SETTLED_MS = 3000

/** Another after any change to the file, even one that sets its time back. Null where that is not sure. */
async function stampOf(path: string): Promise<string | null> {
  const file = await stat(partsOf(path).file).catch(() => null)
  if (!file || Date.now() - file.ctimeMs < SETTLED_MS) return null
  return [path, file.ino, file.size, file.mtimeMs, file.ctimeMs].join()
}

/** Reads images in a child of its own, so that a thumbnail never waits behind an inference. */
export class Images {
  readonly #worker = new WorkerProcess<ImageOperations>('images')
  /** A run asks after every call whether its image was replaced. */
  readonly #inspected = new LRUCache<string, ImageFacts>({ max: 256 })

  /** The file's sha256 and its upright size. A file that is missing, corrupt or too large is an `InputError`. */
  async inspect(path: string): Promise<ImageFacts> {
    const stamp = await stampOf(path)
    const facts = (stamp && this.#inspected.get(stamp)) || (await this.#worker.call('inspect', path))
    if (stamp) this.#inspected.set(stamp, facts)
    return facts
  }

  /** An upright sRGB JPEG of the view, shrunk if a side is over `maxSide`. */
  render(path: string, view: ImageView, maxSide?: number): Promise<Uint8Array> {
    return this.#worker.call('render', { path, view, maxSide })
  }

  /** The file's own bytes, or for a changed image a PNG, so that nothing but the change differs. */
  file(path: string): Promise<Uint8Array> {
    return this.#worker.call('file', path)
  }

  close(): void {
    void this.#worker.close()
  }
}
