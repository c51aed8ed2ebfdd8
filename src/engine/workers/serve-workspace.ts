import type { LabelSet } from '../../core/scoring/labels.ts'
import type { Database } from '../store/database.ts'
import { openDatabase } from '../store/database.ts'
import { underLabels } from '../store/under-labels.ts'
import type { Operations } from './serve.ts'
import { serve } from './serve.ts'

/** Serves operations on the database of the workspace and the labels that the worker was started for, which stays open between calls. */
export function serveWorkspace(operationsOn: (db: Database) => Operations): void {
  const [workspace, labels] = process.argv.slice(2) as [string, LabelSet]
  const opening = new Promise<Operations>((resolve) =>
    resolve(operationsOn(underLabels(openDatabase(workspace), labels))),
  )
  serve(opening.catch((error: Error) => error))
}
