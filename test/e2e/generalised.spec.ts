import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { importDataset } from '../../src/engine/datasets/import-dataset.ts'
import { finishRun, LEFT_CUP, RIGHT_CUP, writeCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'

/** Each expression's true annotations, and what the selector answers. */
const REFS = [
  ['both cups', [1, 2], '0, 1'],
  ['all the cups', [1, 2], '0'],
  ['the teapot', [-1], 'none'],
  ['the kettle', [-1], '1'],
  ['left cup', [1], '0'],
]

async function importRefs({ db, workspace }) {
  const folder = join(workspace, 'grefcoco')
  await writeCups(folder, { images: 1 })
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value))
  write('instances.json', {
    images: [{ id: 1, file_name: 'cups-0.png', width: 600, height: 400 }],
    categories: [{ id: 1, name: 'cup' }],
    annotations: [LEFT_CUP, RIGHT_CUP].map(([x1, y1, x2, y2], index) => ({
      id: index + 1,
      image_id: 1,
      category_id: 1,
      bbox: [x1, y1, x2 - x1, y2 - y1],
    })),
  })
  write(
    'grefs(unc).json',
    REFS.map(([sent, ann_id], id) => ({
      ref_id: id,
      ann_id,
      image_id: 1,
      split: 'val',
      category_id: 1,
      sentences: [{ sent_id: id, sent, raw: sent }],
    })),
  )
  await importDataset(db, { paths: [join(folder, 'grefs(unc).json')], images: folder, name: 'gref' }, () => {})
}

test('no target or several, through viewer, blame, metrics and comparison @long', async ({ app, page }) => {
  await importRefs(app.context)
  app.models.intercept = ({ stage, prompt, model }) => {
    const [, , answer] = REFS.find(([sent]) => prompt.includes(`Query: ${sent}\n`)) ?? []
    return stage === 'select' ? `Answer: ${model === 'contrary' ? 'none' : answer}` : undefined
  }
  const patches = [app.models.config, { select: { generalised: true } }]
  const runId = await finishRun(app.context, { name: 'sets', dataset: 'gref', patches })
  const other = await finishRun(app.context, {
    name: 'none',
    from: runId,
    patches: [{ selector: { model: 'contrary' } }],
  })

  await app.open(`/sample/1?run=${runId}`)
  await expect(page.locator('.verdict-line')).toContainText('Correct')
  await expect(page.locator('.viewer .box-label:visible', { hasText: 'Prediction' })).toHaveCount(2)
  await expect(page.locator('.viewer .box-label:visible', { hasText: 'Ground truth' })).toHaveCount(2)
  await expectAccessible(page)
  for (const verdict of ['Wrong pick', 'Correct', 'Wrong pick']) {
    await page.keyboard.press('ArrowRight')
    await expect(page.locator('.verdict-line')).toContainText(verdict)
  }

  await app.open(`/analyse/${runId}`)
  await expect(page.getByText('N-acc 50.0% · T-acc 100.0%')).toBeVisible()
  await app.open(`/compare?runs=${runId},${other}`)
  const pair = page.getByRole('region', { name: 'A against B' })
  await expect(pair.getByRole('link')).toHaveText(['Both right 1', 'Only A 2', 'Only B 1', 'Neither 1'])
})
