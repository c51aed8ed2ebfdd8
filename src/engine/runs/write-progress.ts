import { messageOf } from '../../core/errors.ts'
import { Interruption } from '../../core/pipeline/ports.ts'
import type { Database } from '../store/database.ts'
import { write } from '../store/write.ts'

/**
 * Commits a call or a result without waiting for the disk, which would hold up every other call. It survives a killed
 * process at once, and a power cut from the run's next heartbeat. A failure, as on a full disk, pauses the run.
 */
export function writeProgress<Value>(db: Database, work: () => Value): Promise<Value> {
  return write(db, work, { waitsForDisk: false }).catch((error) => Promise.reject(unwritable(error)))
}

export function unwritable(error: unknown): Interruption {
  return new Interruption(`The workspace cannot be written: ${messageOf(error)}.`)
}
