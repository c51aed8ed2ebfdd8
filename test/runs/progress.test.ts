import { expect, test } from 'vitest'
import { Interruption } from '../../src/core/pipeline/ports.ts'
import { writeProgress } from '../../src/engine/runs/write-progress.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { scratchFolder } from '../support/scratch.ts'

test("people's work waits for the disk again after a run's write, even a failed one", async () => {
  const db = openDatabase(scratchFolder())
  const level = () => ['off', 'normal', 'full'][db.pragma('synchronous', { simple: true })]
  expect(await writeProgress(db, level)).toBe('normal')
  expect(level()).toBe('full')
  await expect(writeProgress(db, () => db.exec('INSERT INTO nowhere VALUES (1)'))).rejects.toThrow(Interruption)
  expect(level()).toBe('full')
  db.close()
})
