import { serveWorkspace } from '../process/workspace-child.ts'
import { reviewOperations } from '../review/operations.ts'

serveWorkspace(reviewOperations)
