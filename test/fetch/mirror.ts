import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import sharp from 'sharp'
import { sharedData } from '../support/shared-data.ts'

export const FIRST_IMAGE = 'COCO_train2014_000000580957.jpg'

const noise = { type: 'gaussian', mean: 128, sigma: 30 }
export const IMAGE = await sharp({ create: { width: 640, height: 428, channels: 3, noise } })
  .jpeg()
  .toBuffer()

/** Made-up annotations, as an earlier fetch would have left them: only the real ones pass the check of a download. */
export function leaveAnnotations(workspace, split) {
  const rows = [580957, 580957, 580957, 580957, 7].map((image, index) => ({
    img_id: `COCO_train2014_${`${image}`.padStart(12, '0')}_${index}`,
    sents: `thing ${index}`,
    bbox: [10 * index, 20, 200, 150],
    width: 640,
    height: 428,
  }))
  mkdirSync(join(workspace, 'downloads'), { recursive: true })
  writeFileSync(join(workspace, 'downloads', `${split}.json`), JSON.stringify(rows))
}

/** Serves a made-up image and the real annotation files on loopback. `interfere` may answer a request itself. */
export async function startMirror(interfere = (_name, _bytes, _response) => false) {
  const requests = []
  const server = createServer((request, response) => {
    const [, kind, name] = decodeURIComponent(request.url).split('/')
    const path = sharedData('splits', name)
    const start = Number(/bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0)
    requests.push({ name, start })
    const bytes = (kind === 'images' ? IMAGE : existsSync(path) ? readFileSync(path) : null)?.subarray(start)
    if (interfere(name, bytes, response)) return
    response.writeHead(bytes ? (start ? 206 : 200) : 404).end(bytes)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  return {
    requests,
    env: { GROUNDSCOPE_ANNOTATIONS_URL: `${origin}/annotations`, GROUNDSCOPE_IMAGES_URL: `${origin}/images` },
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
}
