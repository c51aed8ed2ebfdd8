import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { FAMILIES, parseBoxConvention, qwenInputSize } from '../../src/core/answers/conventions.ts'
import { previewPredictions } from '../../src/engine/datasets/predictions/conventions.ts'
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

test.each(cases.filter(({ of }) => of === 'dataset'))('$name: $rule', async ({ path, file, samples, tolerance_px }) => {
  const user = desk()
  await user.import(path(file))
  const read = user.samples()
  expect(read).toMatchObject(samples.map(({ image, expression }) => ({ image, expression })))
  expectNear(
    read.map(({ truth }) => truth),
    samples.map(({ bbox_xyxy }) => bbox_xyxy),
    tolerance_px,
  )
})

test.each(cases.filter(({ of }) => of === 'predictions'))(
  '$name: $rule',
  async ({ path, file, flags, ...expected }) => {
    const user = desk()
    await user.import(path('dataset.jsonl'))
    const flag = (name) => new RegExp(`--${name} (\\S+)`).exec(flags)?.[1]
    const rules = {
      box: flag('box') && parseBoxConvention(flag('box')),
      boxes: flag('boxes'),
      maxPixels: Number(flag('max-pixels')) || undefined,
    }
    const { runId, ...run } = await user.predict(path(file), rules)
    expect(run).toMatchObject({ total: expected.total, correct: expected.correct, warnings: [] })
    const rows = lines((await exported(user.workspace, { format: 'jsonl', filter: { run: runId } })).content)
    expectNear(
      rows.map(({ bbox_xyxy, point }) => point ?? bbox_xyxy ?? []),
      rows.map(({ id }) => expected.points?.[id] ?? expected.boxes_xyxy[id]),
      expected.tolerance_px,
    )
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
  const [best] = previewPredictions(user.db, { dataset: 'd', path: path(file) }, quietly)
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
