import { browseOperations } from '../browse/operations.ts'
import { serveWorkspace } from '../process/workspace-child.ts'

serveWorkspace(browseOperations)
