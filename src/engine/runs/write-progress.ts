import { Interruption } from '../../core/agent/ports.ts'
import { messageOf } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'

/**
 * Commits a call or a result without waiting for the disk, which would hold up every other call. It survives a killed
 * process at once, and a power cut from the run's next heartbeat. A failure, as on a full disk, pauses the run.
 */
export function writeProgress<Value>(db: Database, write: () => Value): Value {
  try {
    db.exec('PRAGMA synchronous = NORMAL')
    try {
      return write()
    } finally {
      db.exec('PRAGMA synchronous = FULL')
    }
  } catch (error) {
    throw new Interruption(`The workspace cannot be written: ${messageOf(error)}.`)
  }
}
