// A long series with long replies, on images of noise, which compress worst: its import, its queries and its page's size.
import { randomBytes } from 'node:crypto'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import sharp from 'sharp'
import { seededRandom } from '../src/core/random.ts'
import { seriesFindings } from '../src/engine/analysis/series/findings.ts'
import { seriesReplies } from '../src/engine/analysis/series/replies.ts'
import { seriesReport } from '../src/engine/analysis/series/report.ts'
import { SeriesSamples } from '../src/engine/analysis/series/series-samples.ts'
import { importDataset } from '../src/engine/datasets/import-dataset.ts'
import { importSeries } from '../src/engine/datasets/series/import-series.ts'
import { writePage } from '../src/engine/exports/page/write-page.ts'
import { openDatabase } from '../src/engine/store/database.ts'

const [STEPS, SAMPLES] = [50, Number(process.env.BENCH_SAMPLES ?? 2000)]
const [RIGHT, WRONG] = [
  [100, 100, 300, 300],
  [350, 50, 600, 200],
]
const quiet = () => {}

async function timed(name, work) {
  const start = performance.now()
  const result = await work()
  console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(1)} s`)
  return result
}

const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
try {
  const writeRows = (file, rowOf) =>
    writeFileSync(
      join(scratch, file),
      Array.from({ length: SAMPLES }, (_, id) => JSON.stringify({ id: `${id}`, ...rowOf(id) })).join('\n'),
    )
  const noise = await sharp(randomBytes(640 * 480 * 3), { raw: { width: 640, height: 480, channels: 3 } })
    .jpeg()
    .toBuffer()
  for (let id = 0; id < SAMPLES; id++) writeFileSync(join(scratch, `${id}.jpg`), noise)
  writeRows('samples.jsonl', (id) => ({ image: `${id}.jpg`, expression: `thing ${id % 50}`, bbox_xyxy: RIGHT }))
  const random = seededRandom(1)
  mkdirSync(join(scratch, 'logs'))
  for (let step = 0; step < STEPS; step++)
    writeRows(`logs/${step * 100}.jsonl`, () => ({
      bbox_xyxy: random() < 0.9 + step / 600 ? RIGHT : WRONG,
      text: 'The image shows <a thing>. '.repeat(75),
    }))

  const db = openDatabase(join(scratch, 'workspace'))
  await importDataset(db, { name: 'noise', paths: [join(scratch, 'samples.jsonl')] }, quiet)
  const request = { name: 'long', dataset: 'noise', folder: join(scratch, 'logs') }
  const { seriesId } = await timed(`Import ${STEPS} checkpoints of ${SAMPLES} samples`, () =>
    importSeries(db, request, quiet),
  )
  for (const query of [seriesReport, seriesReplies, seriesFindings])
    await timed(query.name, () => query(new SeriesSamples(db, { seriesId })))
  const { html, samples } = await timed('Page', () => writePage(db, { subject: { seriesId } }, quiet))
  console.log(`The page holds ${samples} samples in ${(Buffer.byteLength(html) / 1e6).toFixed(1)} MB.`)
  db.close()
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
