import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FAMILIES, parseBoxConvention, qwenInputSize } from '../../src/core/answers/conventions.ts'
import { withMapped } from '../../src/core/mapping/mapping.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { previewPredictions } from '../../src/engine/datasets/predictions/preview-predictions.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { desk, quietly } from '../datasets/support.ts'
import { exported, lines } from '../exports/support.ts'
import { expectNear } from '../vision/support.ts'

// One made-up file for each kind that people have, with its rule and its right boxes.
const folder = join(import.meta.dirname, '../fixtures/cases')
const cases = readdirSync(folder).map((name) => ({
  name,
  path: (file) => join(folder, name, file),
  ...JSON.parse(readFileSync(join(folder, name, 'expected.json'), 'utf8')),
}))

/** A case's flags, as the command line passes them on. */
function optionsOf(flags = '', kind = 'dataset') {
  const all = (name) => [...flags.matchAll(new RegExp(`--${name} (\\S+)`, 'g'))].map((match) => match[1])
  return {
    map: all('map').reduce((map, typed) => withMapped(map, typed, kind), {}),
    box: all('box').map(parseBoxConvention)[0],
    boxes: all('boxes')[0],
    rule: all('rule')[0],
    maxPixels: all('max-pixels').map(Number)[0],
  }
}

test.each(cases.filter(({ of }) => of === 'dataset'))(
  '$name: $rule',
  async ({ path, file, flags, samples, tolerance_px }) => {
    const user = desk()
    await user.import(path(file), optionsOf(flags))
    const read = user.samples()
    expect(read).toMatchObject(
      samples.map(({ image, expression }) => ({
        expression,
        ...(image === '(packed)' ? { path: expect.any(String) } : { image }),
      })),
    )
    expect(read.map(({ truth }) => truth.length)).toEqual(samples.map(({ bbox_xyxy }) => bbox_xyxy.flat().length / 4))
    expectNear(
      read.map(({ truth }) => truth),
      samples.map(({ bbox_xyxy }) => bbox_xyxy),
      tolerance_px,
    )
  },
)

test.each(cases.filter(({ of }) => of === 'predictions'))(
  '$name: $rule',
  async ({ path, file, flags, dataset_flags, ...expected }) => {
    const user = desk()
    await user.import(path('dataset.jsonl'), optionsOf(dataset_flags))
    const { runId, ...run } = await user.predict(path(file), optionsOf(flags, 'predictions'))
    expect(run).toMatchObject({ total: expected.total, correct: expected.correct, warnings: [] })
    const answers = { ...expected.boxes_xyxy, ...expected.points }
    const rows = lines((await exported(user.workspace, { format: 'jsonl', filter: { run: runId } })).content)
    const listed = rows.filter(({ id }) => id in answers)
    expect(listed).toHaveLength(Object.keys(answers).length)
    expectNear(
      listed.map(({ bbox_xyxy, point }) => point ?? bbox_xyxy ?? []),
      listed.map(({ id }) => answers[id] ?? []),
      expected.tolerance_px,
    )
    if (expected.giou === undefined) return
    const { maskIou, cumulativeMaskIou } = scoreRun(user.db, runId)
    expectNear([maskIou, cumulativeMaskIou], [expected.giou, expected.ciou], 0.0001)
  },
)

test.each([
  ['llava-padded-square', 'llava'],
  ['paligemma-1024', 'paligemma'],
  ['kosmos2-patch-index', 'kosmos-2'],
  ['corner-pairs-in-prose', 'pixels:xyxy'],
])('the best fit for %s is %s', async (name, box) => {
  const { path, file } = cases.find((each) => each.name === name)
  const user = desk()
  await user.import(path('dataset.jsonl'))
  const [best] = (await previewPredictions(user.db, { dataset: 'd', path: path(file) }, quietly)).fits
  expect([best.box, best.accuracy, best.examples.length]).toEqual([box, 5 / 6, 3])
})

test('a convention that fits badly is used if it is kept, and the better one named', async () => {
  const { path, file } = cases.find(({ name }) => name === 'paligemma-1024')
  const user = desk()
  await user.import(path('dataset.jsonl'))
  const { correct, warnings } = await user.predict(path(file), { box: 'gemini', keepBox: true })
  expect(correct).toBeLessThan(5)
  expect(warnings.join()).toContain('The best fit is paligemma')
})

test("Qwen2.5-VL's sides round as Python's do", () => {
  expect(qwenInputSize({ width: 630, height: 434 })).toEqual({ width: 616, height: 448 })
})

test('the docs list the families as the table has them', () => {
  const table = Object.entries(FAMILIES).map(([name, { title, rule }]) => `| \`${name}\` | ${title} | ${rule} |`)
  expect(readFileSync(installedPath('docs', 'predictions.md'), 'utf8')).toContain(table.join('\n'))
})
