import { serveWorkspace } from '../workers/serve-workspace.ts'
import { browseOperations } from './operations.ts'

serveWorkspace(browseOperations)
