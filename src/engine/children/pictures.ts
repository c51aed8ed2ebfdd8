import { createHash } from 'node:crypto'
import PQueue from 'p-queue'
import { serveParent } from '../process/serve-parent.ts'
import type { PictureOperations } from '../vision/pictures.ts'
import { readPictureFile, toSharp } from '../vision/pixels/decode.ts'
import { Views } from '../vision/pixels/views.ts'

// A grid asks for a screenful at once, and each picture is whole in memory while it is worked on.
const queue = new PQueue({ concurrency: 4 })
const views = new Views()

serveParent({
  inspect: (path) =>
    queue.add(async () => {
      const bytes = await readPictureFile(path)
      const { width, height } = await views.of(path, { kind: 'whole' })
      return { hash: createHash('sha256').update(bytes).digest('hex'), width, height }
    }),
  render: ({ path, view, maxSide }) =>
    queue.add(async () => {
      const image = toSharp(await views.of(path, view))
      if (maxSide) image.resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
      // Full colour resolution keeps a thin red outline red. Optimised coding would double the time.
      return image.jpeg({ quality: 90, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer()
    }),
} satisfies PictureOperations)
