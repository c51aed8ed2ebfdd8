// The default method on second-sample, taking turns with an earlier commit: accuracy, time, memory and calibration.
// It prints only totals of the last 60 pictures, whose failures nobody may study.
import { execFileSync, execSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'
import { bandsOf, calibrationError, calibrationSvg } from './support/calibration.ts'

const { BENCH_COMMIT: commit = '61392aa', BENCH_CURVE: curvePath } = process.env
const TURNS = 4
if (!hasSharedData) process.exit()

const root = join(import.meta.dirname, '..')
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
const earlier = join(scratch, commit)
mkdirSync(earlier)
execFileSync('tar', ['-x', '-C', earlier], {
  input: execFileSync('git', ['archive', commit], { cwd: root, maxBuffer: 1e9 }),
})
symlinkSync(join(root, 'node_modules'), join(earlier, 'node_modules'), 'junction')
execSync('npm run build', { cwd: earlier })

const rowsOf = (text) => text.trim().split('\n').map(JSON.parse)
const rows = rowsOf(readFileSync(sharedData('second-sample', 'samples.jsonl'), 'utf8'))
const pictures = [...new Set(rows.map(({ image }) => image))].sort()
const turnOf = ({ image }) => Math.floor((pictures.indexOf(image) * TURNS) / pictures.length)
const dataset = join(scratch, 'samples.jsonl')
writeFileSync(dataset, rows.map((row) => JSON.stringify({ ...row, split: `turn-${turnOf(row)}` })).join('\n'))

const sides = Object.entries({ [commit]: earlier, 'this tree': root }).map(([name, folder], at) => {
  const cli = (args, env) =>
    execFileSync(
      process.execPath,
      [join(folder, 'bin/groundscope.js'), ...args, '--workspace', join(scratch, `w${at}`)],
      {
        env: { ...process.env, ...env },
        stdio: ['ignore', 'pipe', 'ignore'],
        maxBuffer: 1e9,
      },
    ).toString()
  cli(['models', 'download'])
  cli(['import', 'dataset', dataset, '--name', 'all', '--images', sharedData('second-sample', 'images')])
  return { name, cli, seconds: [], cpuSeconds: 0, workerBytes: 0, results: [] }
})

/** Each turn starts its own processes, and so pays for loading the models. */
function takeTurn(side, turn) {
  const USAGE_FOLDER = mkdtempSync(join(scratch, 'usage-'))
  const NODE_OPTIONS = `--import=${pathToFileURL(join(import.meta.dirname, 'support/sample-usage.ts'))}`
  const name = `turn-${turn}`
  const started = performance.now()
  side.cli(['run', '--dataset', 'all', '--split', name, '--name', name, '--set', 'device=cpu'], {
    USAGE_FOLDER,
    NODE_OPTIONS,
  })
  side.seconds.push((performance.now() - started) / 1000)
  for (const file of readdirSync(USAGE_FOLDER)) {
    const usage = JSON.parse(readFileSync(join(USAGE_FOLDER, file), 'utf8') || '{}')
    side.cpuSeconds += ((usage.userCPUTime ?? 0) + (usage.systemCPUTime ?? 0)) / 1e6
    // The largest process is the one with the models, whatever its name.
    side.workerBytes = Math.max(side.workerBytes, (usage.maxRSS ?? 0) * 1024)
  }
  side.results.push(...rowsOf(side.cli(['export', name, '--format', 'jsonl'])))
}

for (let turn = 0; turn < TURNS; turn++) for (const side of turn % 2 ? sides.toReversed() : sides) takeTurn(side, turn)

const sum = (values) => values.reduce((all, value) => all + Number(value), 0)
const percent = (share) => (100 * share).toFixed(1)

/** The mean of a value of each result, with a 95% interval from a standard error clustered by picture. */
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
const [before, now] = sides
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
  console.log(`  gain ${meanInWords(within(now), ({ id, correct }) => correct - wasCorrect.get(id))}`)
  curves[half] = bandsOf(within(now))
  const bands = curves[half].map(({ count, claimed, right }) => `${percent(claimed)}: ${percent(right)} of ${count}`)
  console.log(`  calibration error ${percent(calibrationError(curves[half]))}; confidence: right: ${bands.join(', ')}`)
}
for (const { name, seconds, cpuSeconds, workerBytes } of sides) {
  const [wall, cpu] = [sum(seconds), cpuSeconds].map((all) => (all / rows.length).toFixed(3))
  console.log(`${name}: ${wall} s a sample, ${cpu} s of CPU, worker ${(workerBytes / 1e9).toFixed(2)} GB`)
}
const byTurn = now.seconds.map((seconds, turn) => (seconds / before.seconds[turn]).toFixed(2)).join(', ')
const ratio = (of) => (of(now) / of(before)).toFixed(2)
console.log(
  `Time ratio ${ratio(({ seconds }) => sum(seconds))} (by turn: ${byTurn}); of CPU ${ratio(({ cpuSeconds }) => cpuSeconds)}`,
)
if (curvePath) writeFileSync(curvePath, await calibrationSvg(curves))
rmSync(scratch, { recursive: true })
