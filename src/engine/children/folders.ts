import { openFolder } from '../annotate/open-folder.ts'
import { serveParent } from '../process/serve-parent.ts'

const operations = { openFolder }
export type FolderOperations = typeof operations

serveParent(operations)
