// What probes cost beside the model: drawing and deriving, making each kind of image, and the report. In a large workspace.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import sharp from 'sharp'
import { shifted } from '../src/core/geometry/box.ts'
import { baselinesFor } from '../src/engine/analysis/probes/baselines.ts'
import { probeReports } from '../src/engine/analysis/probes/report.ts'
import { Images } from '../src/engine/models/vision/images.ts'
import { storeProbeRuns, storeProbes } from '../src/engine/runs/probes/create.ts'
import { planProbes } from '../src/engine/runs/probes/plan.ts'
import { openDatabase } from '../src/engine/store/database.ts'
import { saveResult } from '../src/engine/store/results.ts'
import { sampleIdsOf } from '../src/engine/store/run-samples.ts'
import { findRun } from '../src/engine/store/runs.ts'
import { loadSample } from '../src/engine/store/samples.ts'
import { IMAGE } from './support/generated-samples.ts'
import { fillWorkspace } from './support/large-workspace.ts'

const SAMPLES = Number(process.env.BENCH_SAMPLES ?? 150_000)
const IMAGES_TIMED = 40

async function timed(work) {
  const start = performance.now()
  return [await work(), performance.now() - start]
}

const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
const images = new Images()
try {
  const paths = Array.from({ length: IMAGES_TIMED }, (_, index) => join(scratch, `${index}.jpg`))
  // Noise is the slowest to decode.
  const noise = { type: 'gaussian', mean: 128, sigma: 60 }
  for (const path of paths) await sharp({ create: { ...IMAGE, channels: 3, noise } }).toFile(path)
  const db = openDatabase(join(scratch, 'workspace'))
  fillWorkspace(db, { samples: SAMPLES, runs: 1, tracedRuns: 0, images: paths })
  const source = findRun(db, 1)

  const [runIds, derivingMs] = await timed(() =>
    db.transaction(() => storeProbeRuns(db, source, source, storeProbes(db, planProbes(db, { run: 1 }))))(),
  )
  const runs = runIds.map((id) => ({
    ...findRun(db, id),
    samples: sampleIdsOf(db, id).map((each) => loadSample(db, each)),
  }))
  const derived = runs.reduce((sum, { total }) => sum + total, 0)
  console.log(
    `Drawing from ${SAMPLES} samples, and storing ${derived} derived ones: ${(derivingMs / derived).toFixed(2)} ms each`,
  )

  await images.inspect(paths[0])
  for (const { probe, samples } of runs.filter(({ probe }) =>
    ['mirror', 'pad', 'blank', 'erase'].includes(probe.name),
  )) {
    const addresses = [...new Set(samples.map(({ imagePath }) => imagePath))].slice(0, IMAGES_TIMED)
    const times = []
    for (const address of addresses) times.push((await timed(() => images.inspect(address)))[1])
    const median = times.sort((a, b) => a - b)[times.length >> 1]
    console.log(
      `Reading, changing and hashing an image of ${IMAGE.width} x ${IMAGE.height} for ${probe.name}: ${median.toFixed(1)} ms`,
    )
  }

  const answerTo = ({ truth }, at) => ({
    outcome: 'chosen',
    prediction: truth.map((box) => shifted(box, at % 90, 0)),
    trace: null,
  })
  db.transaction(() => {
    for (const { id, samples } of runs)
      for (const [at, sample] of samples.entries()) saveResult(db, id, sample.id, answerTo(sample, at))
  })()
  console.log(`The report: ${(await timed(() => probeReports(db, { runIds: [1] })))[1].toFixed(0)} ms`)
  console.log(`The baselines of the whole run: ${(await timed(() => baselinesFor(db, { runId: 1 })))[1].toFixed(0)} ms`)
  db.close()
} finally {
  images.close()
  rmSync(scratch, { recursive: true, force: true })
}
