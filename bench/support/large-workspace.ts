import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import sharp from 'sharp'
import { usageOf } from '../../src/core/cost/usage.ts'
import { iou as overlap } from '../../src/core/geometry/box.ts'
import { seededRandom } from '../../src/core/random.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { scoreResult } from '../../src/core/scoring/score.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { resultOf } from '../../src/engine/store/results.ts'
import { packTrace } from '../../src/engine/store/traces.ts'
import { generateSample, generateTrace, IMAGE } from './generated-samples.ts'

const SAMPLES_PER_IMAGE = 7
const IMAGE_FILES = 40
const SPLITS = ['val', 'testA', 'testB', 'plus-val', 'plus-testA', 'plus-testB', 'g-val', 'g-test']

/** Beyond this many, samples repeat with their results: SQLite copies rows far faster than they can be drawn. */
const DISTINCT_SAMPLES = 2999

const RESULT_COLUMNS =
  'outcome, prediction, iou, correct, blame, recalled, largest_iou, candidates, steps, prompt_tokens, completion_tokens, duration_ms, usage'

function resultRow(trace, truth) {
  const result = resultOf(trace)
  const { iou, correct, blame, recalled } = scoreResult(result, [truth])
  const { candidates, selection, calls } = trace
  return [
    result.outcome,
    JSON.stringify(result.prediction),
    iou,
    Number(correct),
    blame,
    Number(recalled),
    overlap(candidates[0].box, truth),
    candidates.length,
    selection.steps.length,
    calls[0].promptTokens,
    calls[0].completionTokens,
    calls[0].durationMs,
    JSON.stringify(usageOf(calls)),
  ]
}

/**
 * Fills an empty workspace with dataset 1, "generated", and the finished runs 1 to `runs`, named "run-1" and so on.
 * Every result is scored from a generated trace; the first `tracedRuns` keep theirs. One failure in five is tagged.
 */
export function fillWorkspace(db, { samples, runs = 6, tracedRuns = 1, images = [] }) {
  const random = seededRandom(1)
  const drawn = Array.from({ length: Math.min(samples, DISTINCT_SAMPLES) }, () => generateSample(random))
  const insertDrawn = (columns, rows) => {
    db.exec(`DROP TABLE IF EXISTS drawn; CREATE TEMP TABLE drawn (number INTEGER PRIMARY KEY, ${columns})`)
    const insert = db.prepare(`INSERT INTO drawn VALUES (?, ${columns.replace(/\w+/g, '?')})`)
    for (const [number, row] of rows.entries()) insert.run(number, ...row)
  }
  const upTo = (count) => `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`
  const everySample = `FROM n CROSS JOIN drawn ON number = (i - 1) % ${drawn.length}`
  const image = `(1 + (i - 1) / ${SAMPLES_PER_IMAGE})`

  db.transaction(() => {
    db.exec("INSERT INTO datasets (id, name) VALUES (1, 'generated')")
    db.prepare(
      `${upTo(Math.ceil(samples / SAMPLES_PER_IMAGE))} INSERT INTO images (id, dataset_id, name, path, width, height)
       SELECT i, 1, i || '.jpg', ? ->> (i % ${IMAGE_FILES}), ${IMAGE.width}, ${IMAGE.height} FROM n`,
    ).run(JSON.stringify(images))
    insertDrawn(
      'expression, truth, category',
      drawn.map(({ expression, truth, category }) => [expression, JSON.stringify([truth]), category]),
    )
    db.prepare(
      `${upTo(samples)} INSERT INTO samples (id, dataset_id, source_id, image_id, expression, truth, category, split)
       SELECT i, 1, 's' || i, ${image}, expression, truth, category, ? ->> (${image} % ${SPLITS.length}) ${everySample}`,
    ).run(JSON.stringify(SPLITS))

    const { record, settings } = configFrom({ base: { method: 'paper' } })
    for (let run = 1; run <= runs; run++) {
      db.prepare(
        "INSERT INTO runs (name, dataset_id, dataset_fingerprint, record, settings) VALUES (?, 1, '', ?, ?)",
      ).run(`run-${run}`, JSON.stringify(record), JSON.stringify(settings))
      const traces = drawn.map((sample) => generateTrace(sample, 0.82 - run * 0.03, random))
      insertDrawn(
        RESULT_COLUMNS,
        traces.map((trace, index) => resultRow(trace, drawn[index].truth)),
      )
      db.exec(
        `${upTo(samples)} INSERT INTO results (run_id, sample_id, ${RESULT_COLUMNS}) SELECT ${run}, i, ${RESULT_COLUMNS} ${everySample}`,
      )
      if (run > tracedRuns) continue
      insertDrawn('trace, packed', traces.map(packTrace))
      db.exec(`${upTo(samples)} INSERT INTO traces SELECT ${run}, i, trace, packed ${everySample}`)
    }
    db.exec('DROP TABLE drawn')
  })()
  db.exec(`
    INSERT INTO taggings (sample_id, run_id, tag_id)
      SELECT sample_id, run_id, 1 + sample_id % 3 FROM results WHERE NOT correct AND sample_id % 5 = 0;
    INSERT INTO reviews (sample_id, run_id, reviewed) SELECT sample_id, run_id, 1 FROM taggings;`)
}

/** Returns the folder of such a workspace. It is kept in the temporary folder for the next benchmark: only read it. */
export async function largeWorkspace({ samples, runs = 6, tracedRuns = Number(process.env.BENCH_TRACED_RUNS ?? 1) }) {
  const workspace = join(tmpdir(), `groundscope-bench-${samples}-${runs}-${tracedRuns}`)
  const finished = join(workspace, 'finished')
  if (existsSync(finished)) return workspace
  console.error(`Generating ${samples} samples and ${runs} runs in ${workspace}`)
  rmSync(workspace, { recursive: true, force: true })
  const db = openDatabase(workspace)
  const images = Array.from({ length: IMAGE_FILES }, (_, index) => join(workspace, `${index}.jpg`))
  const noise = { type: 'gaussian', mean: 128, sigma: 60 }
  for (const path of images) {
    await sharp({ create: { width: 160, height: 120, channels: 3, noise } })
      .png()
      .toBuffer()
      .then((small) => sharp(small).resize(IMAGE.width).toFile(path))
  }
  for (const pragma of ['journal_mode = MEMORY', 'synchronous = OFF', 'temp_store = MEMORY', 'cache_size = -400000'])
    db.pragma(pragma)
  fillWorkspace(db, { samples, runs, tracedRuns, images })
  db.close()
  writeFileSync(finished, '')
  return workspace
}
