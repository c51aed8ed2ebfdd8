import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import { expect, vi } from 'vitest'
import { carriedOver } from '../../src/core/methods/schema.ts'
import { differingKeys } from '../../src/core/runs/differences.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { retiredMethodOf } from '../../src/core/runs/record.ts'
import { listRuns } from '../../src/engine/store/runs.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'

export const rowsOf = (text) => text.trim().split('\n').map(JSON.parse)
export const exported = async (api, request) => rowsOf(await (await api.exports.file(request)).text())

/** What that commit stored, and in `expected` what it reported of it. */
export function releasedBy(commit) {
  const fixture = (name) => join(import.meta.dirname, `../fixtures/released-${commit}`, name)
  function openReleased(changes = '') {
    const workspace = scratchFolder()
    const path = join(workspace, 'groundscope.sqlite')
    writeFileSync(path, gunzipSync(readFileSync(fixture('groundscope.sqlite.gz'))))
    new Sqlite(path).exec(changes).close()
    return scratchEngine(workspace)
  }
  return { fixture, openReleased, expected: JSON.parse(gunzipSync(readFileSync(fixture('expected.json.gz')))) }
}

export async function ended(api, { jobId }) {
  const isOver = ({ id, result, error }) => id === jobId && (result || error)
  const job = await vi.waitUntil(async () => (await api.jobs.list()).find(isOver), { timeout: 120_000 })
  expect(job.error).toBeNull()
  return job.result
}

/** Of the runs whose methods still run, and returns their names. */
export function expectRecordsAsToday(db) {
  const idsOf = ({ embedded }) => embedded.map(({ id }) => id)
  const current = listRuns(db).filter(({ record }) => record && !retiredMethodOf(record))
  for (const { name, record, settings } of current) {
    const today = configFrom({ base: carriedOver(settings) }).record
    expect([differingKeys(record, today), record.plan, idsOf(record)], name).toEqual([[], today.plan, idsOf(today)])
  }
  return current.map(({ name }) => name)
}

/** Those releases counted the answer to a sample's old words under its corrected label. */
export function asScoredToday(report) {
  if (!report.corrected?.reworded) return report
  const { relabelled, reworded, excluded, scored } = report.corrected
  return { ...report, corrected: { relabelled, reworded, excluded, scored: scored - reworded } }
}
