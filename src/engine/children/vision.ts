import { env } from 'onnxruntime-node'
import { serveParent } from '../process/serve-parent.ts'
import { createVisionOperations } from '../vision/worker.ts'

// Failures arrive as exceptions, and a provider that `auto` passes over is no failure.
env.logLevel = 'fatal'

serveParent(createVisionOperations())
