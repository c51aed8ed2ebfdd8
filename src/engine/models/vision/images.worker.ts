import { createHash } from 'node:crypto'
import PQueue from 'p-queue'
import { partsOf } from '../../../core/geometry/image-address.ts'
import { serve } from '../../workers/serve.ts'
import type { ImageOperations } from './images.ts'
import { pictureIn } from './pixels/border.ts'
import { decode, readImageFile, toSharp } from './pixels/decode.ts'
import { Views } from './pixels/views.ts'

const THUMBNAIL_SIDE = 640

// A grid asks for a screenful at once, and each image is whole in memory while it is worked on.
const queue = new PQueue({ concurrency: 4 })
const views = new Views()

serve({
  inspect: (path) =>
    queue.add(async () => {
      const bytes = partsOf(path).transforms.length === 0 && (await readImageFile(path))
      const { data, width, height } = await views.of(path, { kind: 'whole' })
      // A changed image has no file. By their pixels, blank ones of one size are one image to the models.
      const hash = bytes ? createHash('sha256').update(bytes) : createHash('sha256').update(`${width} `).update(data)
      const picture = pictureIn({ data, width, height })
      return { hash: hash.digest('hex'), width, height, ...(picture && { picture }) }
    }),
  file: (path) =>
    queue.add(async () =>
      partsOf(path).transforms.length === 0
        ? readImageFile(path)
        : toSharp(await decode(path))
            .png({ compressionLevel: 3 })
            .toBuffer(),
    ),
  render: ({ path, view, maxSide }) =>
    queue.add(async () => {
      // A scrolled grid would fill the cache with images that nobody asks for again.
      const isThumbnail = view.kind === 'whole' && maxSide !== undefined && maxSide <= THUMBNAIL_SIDE
      const image = toSharp(await (isThumbnail ? decode(path) : views.of(path, view)))
      if (maxSide) image.resize(maxSide, maxSide, { fit: 'inside', withoutEnlargement: true })
      // Full colour resolution keeps a thin red outline red. Optimised coding would double the time.
      return image.jpeg({ quality: 90, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer()
    }),
} satisfies ImageOperations)
