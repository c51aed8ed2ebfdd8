import type { Size } from '../../../core/geometry/box.ts'
import type { PictureView } from '../../../core/pipeline/ports.ts'
import { WorkerProcess } from '../../workers/worker-process.ts'

export interface PictureFacts extends Size {
  hash: string
}

export type PictureOperations = {
  inspect(path: string): Promise<PictureFacts>
  render(input: { path: string; view: PictureView; maxSide: number | undefined }): Promise<Uint8Array>
}

/** Reads pictures in a child of its own, so that a thumbnail never waits behind an inference. */
export class Pictures {
  readonly #worker = new WorkerProcess<PictureOperations>('pictures')

  /** The file's sha256 and its upright size. A file that is missing, corrupt or too large is an `InputError`. */
  inspect(path: string): Promise<PictureFacts> {
    return this.#worker.call('inspect', path)
  }

  /** An upright sRGB JPEG of the view, shrunk if a side is over `maxSide`. */
  render(path: string, view: PictureView, maxSide?: number): Promise<Uint8Array> {
    return this.#worker.call('render', { path, view, maxSide })
  }

  close(): void {
    void this.#worker.close()
  }
}
