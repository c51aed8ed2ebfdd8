import { expect, test } from 'vitest'
import { NO_CORRECTION } from '../../src/contract/annotate.ts'
import { fromXyxy } from '../../src/core/geometry/box.ts'
import { underBoth } from '../../src/engine/analysis/ranking-change.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { importRun } from '../../src/engine/exports/bundle/import-bundle.ts'
import { auditOfDataset, reportAudit } from '../../src/engine/review/audit/audit-report.ts'
import { drawAudit } from '../../src/engine/review/audit/draw-audit.ts'
import { importErrata } from '../../src/engine/review/audit/import-errata.ts'
import { readCorrection } from '../../src/engine/store/corrections.ts'
import { underLabels } from '../../src/engine/store/under-labels.ts'
import { sampleId } from '../analysis/support.ts'
import { quietly } from '../datasets/support.ts'
import { exported, lines } from '../exports/support.ts'
import { cli } from '../support/cli.ts'
import { scratchEngine } from '../support/engine.ts'
import { addRun, addStreet, objectAt, streetRows, writeRows } from './support.ts'

const FOURTH = [fromXyxy(objectAt(3))]
const outlineOf = ([x1, y1, x2, y2]) => [[x1, y1, x2, y1, x2, y2, x1, y2]]

async function street(rows) {
  const { context, api } = scratchEngine()
  const { db, workspace } = context
  const { datasetId, runIds } = await addStreet(context, rows)
  return {
    ...{ context, api, db, workspace, datasetId, runIds },
    judge: (id, fix, more) =>
      api.audit.judge({
        ...{ sampleId: sampleId(db, id), reviewerId: 1, reason: '', isBlind: false, ...more },
        correction: { ...NO_CORRECTION, ...fix },
      }),
    draw: (more) => drawAudit(db, { name: 'audit', runIds, suspects: 5, random: 10, seed: 0, ...more }),
    standing: (id) => readCorrection(db, sampleId(db, id)),
    conflicts: () => api.annotate.conflicts({ datasetId }),
    errata: () => exported(workspace, { format: 'errata', filter: { dataset: datasetId } }),
    receive: (file) =>
      importErrata(db, { path: file.path ?? writeRows(workspace, 'errata', file), dataset: 'street' }, quietly),
  }
}

async function giveAllFive({ judge }) {
  await judge('s0', { truth: FOURTH, origin: 'model-proposed' }, { reason: 'the red one is last' })
  await judge('s3', { also: FOURTH })
  await judge('s6', { excluded: true })
  await judge('s7', { expression: 'green van', truth: FOURTH, origin: 'drawn' })
  await judge('s28', {})
}

test('the five verdicts change the ranking, and their errata give the same figures elsewhere', async () => {
  const [here, there] = [await street(), await street(streetRows(10).reverse())]
  await giveAllFive(here)
  const both = underBoth(here.db, here.runIds)
  expect(both.runs).toMatchObject([
    { source: { correct: 28, scored: 30, rank: 1 }, corrected: { correct: 25, scored: 28, rank: 2 } },
    { source: { correct: 27, scored: 30, rank: 2 }, corrected: { correct: 28, scored: 28, rank: 1 } },
  ])
  expect(both.sentence).toContain('seeing passes learned')

  const file = await here.errata()
  expect(
    lines(file.content)
      .map(({ verdict }) => verdict)
      .join(' '),
  ).toBe('wrong-box ambiguous drop wrong-box wrong-words fine')
  expect(lines(file.content)[0]).toEqual({
    ...{ id: 's0', verdict: 'wrong-box', bbox_xyxy: objectAt(3), origin: 'model-proposed' },
    ...{ reason: 'the red one is last', was: { expression: 'red car', bbox_xyxy: objectAt(0) } },
  })
  expect(there.receive(file)).toMatchObject({ applied: 5, conflicts: [], skipped: [] })
  expect(underBoth(there.db, there.runIds).runs).toEqual(both.runs)
  expect(lines((await there.errata()).content)).toEqual(expect.arrayContaining(lines(file.content)))
  for (const user of [here, there]) expect(user.receive(file)).toMatchObject({ applied: 0, unchanged: 5 })
})

test('a row that does not fit is reported, and a file that cannot be read changes nothing', async () => {
  const { receive, standing } = await street()
  const drop = (id, was) => ({ id, verdict: 'drop', was })
  expect(() => receive([drop('s0'), { id: 's1', verdict: 'wrong-box' }])).toThrow(/line 2.*bbox_xyxy/s)
  expect(() => receive([drop('other')])).toThrow("another dataset's")
  const { applied, skipped } = receive([
    drop('s0', { expression: 'a bus' }),
    drop('s1', { bbox_xyxy: objectAt(0) }),
    drop('s2', { expression: 'Blue car', bbox_xyxy: objectAt(2).map((at) => at + 0.4) }),
    { id: 's3', verdict: 'wrong-box', bbox_xyxy: [0, 0, 900, 50] },
    drop('gone'),
  ])
  expect([applied, skipped.map(({ id }) => id)]).toEqual([1, ['s0', 's1', 's3', 'gone']])
  expect(['s0', 's1', 's2'].map((id) => standing(id).excluded)).toEqual([false, false, true])
})

test('a file replaces no verdict here, and settling the conflict can be undone', async () => {
  const { api, judge, receive, standing, conflicts } = await street()
  await judge('s0', {})
  const file = [{ id: 's0', verdict: 'drop', reviewer: 'second', reason: 'no car' }]
  expect(receive(file).conflicts).toEqual(['s0'])
  const [conflict] = await conflicts()
  expect(conflict).toMatchObject({ mine: { verdicts: ['fine'] }, theirs: { signed: { name: 'second' } } })
  const changes = await api.annotate.settle({ settlements: [{ ...conflict, keep: 'theirs' }] })
  expect([standing('s0').excluded, await conflicts()]).toEqual([true, []])
  await api.audit.revert({ changes })
  expect([standing('s0').excluded, await conflicts()]).toEqual([false, [conflict]])
  await api.annotate.settle({ settlements: [{ ...conflict, keep: 'mine' }] })
  expect(receive(file)).toMatchObject({ rejected: 1, conflicts: [] })
})

test('an erratum carries its mask, which then scores the runs', async () => {
  const rows = streetRows(10).map((row) => ({ ...row, segmentation: outlineOf(row.bbox_xyxy) }))
  const [here, there] = [await street(rows), await street(rows)]
  const half = outlineOf([110, 20, 150, 180])
  here.receive([
    { id: 's0', verdict: 'wrong-box', bbox_xyxy: objectAt(3), segmentation: outlineOf(objectAt(3)) },
    { id: 's1', verdict: 'wrong-box', bbox_xyxy: objectAt(1), segmentation: half },
  ])
  there.receive(await here.errata())
  for (const { context, db } of [here, there]) {
    const answers = rows.slice(0, 2).map(({ id }, at) => ({ id, segmentation: outlineOf(objectAt([3, 1][at])) }))
    const runId = await addRun(context, 'street', 'masks', answers, { keepBox: undefined })
    const [source, corrected] = [db, underLabels(db, 'corrected')].map((from) => scoreRun(from, runId))
    expect([source.maskIou * source.masks, corrected.maskIou * corrected.masks]).toEqual([1, 1.5])
  }
})

test('a blind reviewer sees no other verdict and replaces none, and undo refuses to wipe a later one', async () => {
  const { api, db, judge, draw, standing, conflicts } = await street()
  const { id: reviewerId } = await api.review.reviewers.save({ name: 'second' })
  const blind = { setId: draw().id, reviewerId, isBlind: true }
  const first = await judge('s0', { truth: FOURTH, origin: 'drawn' })
  expect(await api.audit.item({ ...blind, sampleId: sampleId(db, 's0') })).toMatchObject({
    correction: NO_CORRECTION,
    verdicts: [],
    answers: [{ run: 'Run 1' }, { run: 'Run 2' }],
  })
  expect((await api.audit.queue(blind)).filter(({ standing, reasons }) => standing || reasons)).toEqual([])
  const second = await judge('s0', { excluded: true }, blind)
  expect([standing('s0').excluded, (await conflicts()).length]).toEqual([false, 1])
  await expect(api.audit.revert({ changes: first })).rejects.toThrow('changed again since')
  for (const changes of [second, first]) await api.audit.revert({ changes })
  expect([standing('s0'), await conflicts(), auditOfDataset(db, 1)]).toEqual([NO_CORRECTION, [], null])
})

test('an audit estimates from its random labels, and travels with its verdicts', async () => {
  const { api, db, workspace, judge, draw } = await street()
  const set = draw()
  const queue = await api.audit.queue({ setId: set.id, reviewerId: 1, isBlind: false })
  expect(queue.flatMap(({ sourceId, reasons }) => (reasons ? sourceId : [])).sort()).toEqual([
    's0',
    's28',
    's29',
    's3',
    's6',
  ])
  await judge(queue[0].sourceId, { excluded: true })
  expect(reportAudit(db, set.id).estimate.estimate).toBeNull()
  for (const { sourceId, reasons } of queue) await judge(sourceId, { excluded: reasons !== null })
  const { audited, estimate } = reportAudit(db, set.id)
  expect([audited, estimate.suspects, estimate.estimate.share]).toEqual([queue.length, { audited: 5, bad: 5 }, 5 / 30])
  expect(estimate.estimate.interval[1]).toBeGreaterThan(7 / 30)

  const colleague = scratchEngine().context
  const { path } = await exported(workspace, { format: 'bundle', filter: { run: set.runId, set: set.id } })
  await importRun(colleague.db, { path }, quietly)
  expect(reportAudit(colleague.db, 'audit').estimate).toEqual(estimate)
})

test('the command line ranks, imports errata, and tabulates both labels', async () => {
  const { workspace } = await street()
  const { json } = await cli(workspace, 'audit', 'seeing', '--json')
  expect(json.suspects[0]).toMatchObject({ id: 's0', reasons: ['seeing chose another object.'] })
  const rows = ['s0', 's3'].map((id) => ({ id, verdict: 'wrong-box', bbox_xyxy: objectAt(3) }))
  await cli(workspace, 'import', 'errata', writeRows(workspace, 'fixes', rows), '--dataset', 'street')
  expect((await cli(workspace, 'table', 'learned', 'seeing', '--labels', 'both')).stdout).toContain(
    'seeing passes learned',
  )
})
