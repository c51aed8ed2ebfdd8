import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { parseHTML } from 'linkedom'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { importSeries } from '../../src/engine/datasets/series/import-series.ts'
import { pageImages } from '../../src/engine/exports/page/page-images.ts'
import { shareable } from '../../src/engine/exports/page/shareable.ts'
import { writePage } from '../../src/engine/exports/page/write-page.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { listTags } from '../../src/engine/store/tags.ts'
import { scratchEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { seedCups } from '../support/seed.ts'
import { MARKUP, writeCheckpoints } from './support.ts'

const quiet = () => {}
const PRIVATE = '/home/ada/models/x.bin http://gpu7.lab.example:8000/v1 sk-0123456789abcdefghij'

async function pages(reply) {
  const { context } = scratchEngine()
  const { db } = context
  await seedCups(context)
  const folder = writeCheckpoints(scratchFolder(), { reply })
  await importSeries(db, { name: '<i>tuned</i>', folder, dataset: 'cups' }, quiet)
  const page = async (subject, more = {}) => {
    const written = await writePage(db, { subject, ...more }, quiet)
    const { document } = parseHTML(written.html)
    const texts = (selector) => [...document.querySelectorAll(selector)].map(({ textContent }) => textContent)
    return { ...written, texts }
  }
  return { context, folder, page }
}

test('the page of a run, a comparison or a series keeps text as text, and holds no path, address or key', async () => {
  const { context, folder, page } = await pages(`${MARKUP} ${PRIVATE}`)
  const [tag] = listTags(context.db)
  applyChange(context.db, { runId: 4, edits: [{ kind: 'tag', tagId: tag.id, sampleIds: [2], on: true }] })
  for (const subject of [{ runIds: [4] }, { runIds: [4, 1, 2] }, { seriesId: 1 }]) {
    const { html, texts, samples } = await page(subject)
    expect(texts('h1')[0]).toContain('<i>tuned</i>')
    expect(texts('h3')).toContain('the smaller <b>cup</b>')
    expect(texts('pre')[0]).toContain(`${MARKUP} x.bin [address] [key]`)
    expect([samples, texts('script').length, texts('image').length, texts('img, i'), texts('.tag')]).toEqual([
      10,
      1,
      2,
      [],
      [tag.name],
    ])
    for (const secret of [context.workspace, folder, '/home/ada', 'gpu7', 'sk-0123']) expect(html).not.toContain(secret)
    expect(html.match(/(?:href|src)="(?!#|data:)[^"]*"/g)).toBeNull()
  }
})

test('a larger run gets a seeded draw that holds each group, and says so; images can be left out', async () => {
  const { page } = await pages('')
  const draw = (seed) => page({ runIds: [4] }, { limit: 4, seed, withImages: false })
  const { html, texts } = await draw(1)
  expect(texts('#gallery > .note')[0]).toMatch(
    /A draw of 4 from 10 samples, with seed 1.*Wrong: 4; Correct: 6.*images were left out/,
  )
  expect([texts('.samples .good').length, texts('.samples .bad').length]).toEqual([2, 2])
  expect(html).not.toContain('data:image')
  expect((await draw(1)).html).toBe(html)
  expect((await draw(2)).texts('h3')).not.toEqual(texts('h3'))
})

test('images shrink to fit their share of the page', async () => {
  const path = join(scratchFolder(), 'noise.png')
  await sharp(randomBytes(700 * 500 * 3), { raw: { width: 700, height: 500, channels: 3 } }).toFile(path)
  const images = await pageImages(
    new Map([
      [1, path],
      [2, `${path}.gone`],
      [3, path],
    ]),
    150_000,
    quiet,
  )
  expect([...images.keys()]).toEqual([1, 3])
  expect(images.get(1).dataUrl.length + images.get(3).dataUrl.length).toBeLessThan(150_000)
  expect(images.get(1).size).toEqual({ width: 700, height: 500 })
})

test("a run's own server is left out even where a text names only its host", () => {
  const said = shareable(['gpu7:8000 and 10.0.0.2 sent no cup, left/right.'], ['http://gpu7:8000/v1'])
  expect(said).toEqual(['[address] and [address] sent no cup, left/right.'])
})
