import { serveParent } from '../process/serve-parent.ts'
import { createVisionOperations } from '../vision/worker.ts'

serveParent(createVisionOperations())
