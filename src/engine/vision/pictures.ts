import type { View } from '../../core/agent/ports.ts'
import type { Size } from '../../core/geometry/box.ts'
import { Child } from '../process/child.ts'

export interface PictureFacts extends Size {
  hash: string
}

export type PictureOperations = {
  inspect(path: string): Promise<PictureFacts>
  render(input: { path: string; view: View; maxSide: number | undefined }): Promise<Uint8Array>
}

/** Reads pictures in a child of its own, so that a thumbnail never waits behind an inference. */
export class Pictures {
  readonly #child = new Child<PictureOperations>('pictures')

  /** The file's sha256 and its upright size. A file that is missing, corrupt or too large is an `InputError`. */
  inspect(path: string): Promise<PictureFacts> {
    return this.#child.call('inspect', path)
  }

  /** An upright sRGB JPEG of the view, shrunk if a side is over `maxSide`. */
  render(path: string, view: View, maxSide?: number): Promise<Uint8Array> {
    return this.#child.call('render', { path, view, maxSide })
  }

  stop(): void {
    this.#child.stop()
  }
}
