import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { sharedData } from '../support/shared-data.ts'

/** Serves the real annotation files and the sample's pictures on loopback. `interfere` may answer a request itself. */
export async function startMirror(interfere = (_name, _bytes, _response) => false) {
  const requests = []
  const server = createServer((request, response) => {
    const [, kind, name] = decodeURIComponent(request.url).split('/')
    const path = sharedData(kind === 'images' ? 'sample/images' : 'splits', name)
    const start = Number(/bytes=(\d+)-/.exec(request.headers.range ?? '')?.[1] ?? 0)
    requests.push({ name, start })
    const bytes = existsSync(path) ? readFileSync(path).subarray(start) : null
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
