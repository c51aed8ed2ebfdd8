import { once } from 'node:events'
import { createServer } from 'node:http'
import { zipSync } from 'fflate'
import { cudaSource } from '../../src/engine/models/weights/cuda.ts'

/** A NuGet v3 feed on loopback, whose CUDA package holds files that are no libraries. */
export async function startNugetFeed() {
  const { version, paths } = cudaSource()
  const name = 'microsoft.ml.onnxruntime.gpu.linux'
  const feed = {
    package: zipSync(Object.fromEntries([...paths, 'README.md'].map((path) => [path, Buffer.from(path)]))),
  }
  const server = createServer(({ url }, response) => {
    const resources = [
      { '@id': `${origin}/query`, '@type': 'SearchQueryService' },
      { '@id': `${origin}/flat/`, '@type': 'PackageBaseAddress/3.0.0' },
    ]
    if (url === '/v3/index.json') response.end(JSON.stringify({ version: '3.0.0', resources }))
    else if (url === `/flat/${name}/${version}/${name}.${version}.nupkg`) response.end(feed.package)
    else response.writeHead(404).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${server.address().port}`
  const env = { GROUNDSCOPE_NUGET_INDEX: `${origin}/v3/index.json` }
  return Object.assign(feed, { env, close: () => server.close().closeAllConnections() })
}
