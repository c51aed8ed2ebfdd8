// The default method on second-sample, taking turns with an earlier commit: accuracy, time, memory, storage and calibration.
// It prints only totals of the last 60 images, whose failures nobody may study. BENCH_ALONE leaves that commit out.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'
import { bandsOf, calibrationError, calibrationSvg } from './support/calibration.ts'
import { inTurns, sidesIn } from './support/earlier-commit.ts'

const { BENCH_CURVE: curvePath, BENCH_ALONE: isAlone } = process.env
const TURNS = 4
if (!hasSharedData) process.exit()

const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
const rowsOf = (text) => text.trim().split('\n').map(JSON.parse)
const rows = rowsOf(readFileSync(sharedData('second-sample', 'samples.jsonl'), 'utf8'))
const images = [...new Set(rows.map(({ image }) => image))].sort()
const turnOf = ({ image }) => Math.floor((images.indexOf(image) * TURNS) / images.length)
const dataset = join(scratch, 'samples.jsonl')
writeFileSync(dataset, rows.map((row) => JSON.stringify({ ...row, split: `turn-${turnOf(row)}` })).join('\n'))

const sides = sidesIn(scratch, { isAlone }).map(({ name, cli: anywhere }, at) => {
  const workspace = join(scratch, `w${at}`)
  const cli = (...args) => anywhere(args, workspace)
  const stored = () => statSync(join(workspace, 'groundscope.sqlite')).size
  cli('models', 'download')
  cli('import', 'dataset', dataset, '--name', 'all', '--images', sharedData('second-sample', 'images'))
  return { name, cli, stored, storedBefore: stored(), seconds: [], cpuSeconds: 0, workerBytes: 0, results: [] }
})

// Each turn starts its own processes, and so pays for loading the models.
inTurns(TURNS, sides, (side, turn) => {
  const name = `turn-${turn}`
  const used = side.cli('run', '--dataset', 'all', '--split', name, '--name', name, '--set', 'device=cpu')
  side.seconds.push(used.seconds)
  side.cpuSeconds += used.cpuSeconds
  // The largest process is the one with the models, whatever its name.
  side.workerBytes = Math.max(side.workerBytes, used.peakBytes)
  side.results.push(...rowsOf(side.cli('export', name, '--format', 'jsonl').output))
})

const sum = (values) => values.reduce((all, value) => all + Number(value), 0)
const percent = (share) => (100 * share).toFixed(1)

/** The mean of a value of each result, with a 95% interval from a standard error clustered by image. */
function meanInWords(results, of) {
  const mean = sum(results.map(of)) / results.length
  const residuals = Object.values(Object.groupBy(results, ({ image }) => image)).map(
    (group) => sum(group.map(of)) - mean * group.length,
  )
  const variance = (sum(residuals.map((each) => each ** 2)) * residuals.length) / (residuals.length - 1)
  const reach = (2 * Math.sqrt(variance)) / results.length
  return `${percent(mean)} (${percent(mean - reach)} to ${percent(Math.min(1, mean + reach))})`
}

const LOST_EARLY = ['no-concepts', 'not-detected', 'loose-box', 'too-small', 'suppressed', 'error']
const [before, now] = [sides[0], sides.at(-1)]
const wasCorrect = new Map(before.results.map(({ id, correct }) => [id, correct]))
const curves = {}
for (const [half, isFirst] of [
  ['Development', true],
  ['Held out', false],
]) {
  const within = ({ results }) => results.filter((row) => turnOf(row) < TURNS / 2 === isFirst)
  console.log(`${half}: ${within(now).length} samples`)
  for (const side of sides) {
    const recall = meanInWords(within(side), ({ blame }) => !LOST_EARLY.includes(blame))
    console.log(`  ${side.name}: accuracy ${meanInWords(within(side), ({ correct }) => correct)}, recall ${recall}`)
  }
  if (!isAlone) console.log(`  gain ${meanInWords(within(now), ({ id, correct }) => correct - wasCorrect.get(id))}`)
  curves[half] = bandsOf(within(now))
  const bands = curves[half].map(({ count, claimed, right }) => `${percent(claimed)}: ${percent(right)} of ${count}`)
  console.log(`  calibration error ${percent(calibrationError(curves[half]))}; confidence: right: ${bands.join(', ')}`)
}
for (const { name, seconds, cpuSeconds, workerBytes, stored, storedBefore } of sides) {
  const [wall, cpu] = [sum(seconds), cpuSeconds].map((all) => (all / rows.length).toFixed(3))
  console.log(`${name}: ${wall} s a sample, ${cpu} s of CPU, worker ${(workerBytes / 1e9).toFixed(2)} GB`)
  console.log(`  stores ${((stored() - storedBefore) / rows.length / 1000).toFixed(1)} kB a sample`)
}
const byTurn = now.seconds.map((seconds, turn) => (seconds / before.seconds[turn]).toFixed(2)).join(', ')
const ratio = (of) => (of(now) / of(before)).toFixed(2)
if (!isAlone)
  console.log(
    `Time ratio ${ratio(({ seconds }) => sum(seconds))} (by turn: ${byTurn}); of CPU ${ratio(({ cpuSeconds }) => cpuSeconds)}`,
  )
if (curvePath) writeFileSync(curvePath, await calibrationSvg(curves))
rmSync(scratch, { recursive: true })
