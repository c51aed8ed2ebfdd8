import type { Database } from '../store/database.ts'
import { openDatabase } from '../store/database.ts'
import type { Operations } from './serve.ts'
import { serve } from './serve.ts'

/** Serves operations on the database of the workspace that the worker was started for, which stays open between calls. */
export function serveWorkspace(operationsOn: (db: Database) => Operations): void {
  const opening = new Promise<Operations>((resolve) => resolve(operationsOn(openDatabase(process.argv[2] as string))))
  serve(opening.catch((error: Error) => error))
}
