import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import sharp from 'sharp'
import { parseSettings } from '../../src/core/agent/settings.ts'
import { scoreResult } from '../../src/core/analysis/score.ts'
import { usageOf } from '../../src/core/analysis/usage.ts'
import { seededRandom } from '../../src/core/random.ts'
import { openDatabase } from '../../src/engine/store/database.ts'
import { resultOf } from '../../src/engine/store/results.ts'
import { generateSample, generateTrace, IMAGE } from './generated-samples.ts'

const SAMPLES_PER_IMAGE = 7
const PICTURE_FILES = 40
const SPLITS = ['val', 'testA', 'testB', 'plus-val', 'plus-testA', 'plus-testB', 'g-val', 'g-test']

/**
 * Fills an empty workspace with dataset 1, "generated", and the finished runs 1 to `runs`, named "run-1" and so on.
 * Every result is scored from a generated trace; the first `tracedRuns` keep theirs. One failure in five is tagged.
 */
export function fillWorkspace(db, { samples, runs = 6, tracedRuns = 1, pictures = [] }) {
  const random = seededRandom(samples)
  const settings = JSON.stringify(parseSettings({ method: 'paper' }))
  const generated = Array.from({ length: samples }, () => generateSample(random))
  const insertImage = db.prepare(
    'INSERT INTO images (id, dataset_id, name, path, width, height) VALUES (?, 1, ?, ?, ?, ?)',
  )
  const insertSample = db.prepare(
    'INSERT INTO samples (id, dataset_id, source_id, image_id, expression, truth, split, category) VALUES (?, 1, ?, ?, ?, ?, ?, ?)',
  )
  db.transaction(() => {
    db.exec("INSERT INTO datasets (id, name) VALUES (1, 'generated')")
    generated.forEach(({ expression, truth, category }, index) => {
      const image = Math.floor(index / SAMPLES_PER_IMAGE) + 1
      if (index % SAMPLES_PER_IMAGE === 0) {
        insertImage.run(image, `${image}.jpg`, pictures[image % pictures.length] ?? null, IMAGE.width, IMAGE.height)
      }
      const split = SPLITS[image % SPLITS.length]
      insertSample.run(index + 1, `s${index + 1}`, image, expression, JSON.stringify([truth]), split, category)
    })
  })()

  const insertResult = db.prepare(
    `INSERT INTO results (run_id, sample_id, outcome, prediction, iou, correct, blame, recalled, candidates, steps,
       prompt_tokens, completion_tokens, duration_ms, usage) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1400, 260, 2400, ?)`,
  )
  // Many traces to a statement, since the word index writes a segment after each.
  const insertTraces = db.prepare('INSERT INTO traces SELECT ?, value ->> 0, value -> 1 FROM json_each(?)')
  const addRun = db.transaction((run) => {
    db.prepare("INSERT INTO runs (id, name, dataset_id, dataset_fingerprint, settings) VALUES (?, ?, 1, '', ?)").run(
      run,
      `run-${run}`,
      settings,
    )
    const traces = []
    generated.forEach((sample, index) => {
      const trace = generateTrace(sample, 0.82 - run * 0.03, random)
      const result = resultOf(trace)
      const { iou, correct, blame, recalled } = scoreResult(result, [sample.truth])
      insertResult.run(
        ...[run, index + 1, result.outcome, JSON.stringify(result.prediction), iou, Number(correct), blame],
        ...[
          Number(recalled),
          trace.candidates.length,
          trace.selection.steps.length,
          JSON.stringify(usageOf(trace.calls)),
        ],
      )
      if (run <= tracedRuns) traces.push([index + 1, trace])
      if (traces.length === 1000 || index === samples - 1)
        insertTraces.run(BigInt(run), JSON.stringify(traces.splice(0)))
    })
  })
  for (let run = 1; run <= runs; run++) addRun(run)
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
  const pictures = Array.from({ length: PICTURE_FILES }, (_, index) => join(workspace, `${index}.jpg`))
  const noise = { type: 'gaussian', mean: 128, sigma: 60 }
  for (const path of pictures) {
    await sharp({ create: { width: 160, height: 120, channels: 3, noise } })
      .png()
      .toBuffer()
      .then((small) => sharp(small).resize(IMAGE.width).toFile(path))
  }
  db.pragma('synchronous = OFF')
  fillWorkspace(db, { samples, runs, tracedRuns, pictures })
  db.close()
  writeFileSync(finished, '')
  return workspace
}
