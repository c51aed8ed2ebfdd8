// A scripted server with a latency and a limit on chat calls at once, off the engine's thread as a real one is.
import { setTimeout as sleep } from 'node:timers/promises'
import { parentPort, workerData } from 'node:worker_threads'
import { startModelServer } from '../../test/support/model-server.ts'

const { latencyMs, allowed } = workerData
const server = await startModelServer()
let open = 0
let load = { served: 0, refused: 0 }

server.intercept = async ({ stage }, response) => {
  server.calls.length = 0
  if (stage === 'detect') return sleep(latencyMs)
  if (open === allowed) {
    load.refused++
    return Boolean(response.writeHead(429).end())
  }
  open++
  await sleep(latencyMs)
  open--
  load.served++
}

parentPort.postMessage(server.config)
parentPort.on('message', () => {
  parentPort.postMessage(load)
  load = { served: 0, refused: 0 }
})
