import { execFileSync, execSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

const { BENCH_COMMIT: commit = '117f4b8', BENCH_CHECKOUT: checkout } = process.env
const root = join(import.meta.dirname, '..', '..')

function build(folder) {
  mkdirSync(folder)
  execFileSync('tar', ['-x', '-C', folder], {
    input: execFileSync('git', ['archive', commit], { cwd: root, maxBuffer: 1e9 }),
  })
  execSync('npm ci', { cwd: folder, stdio: ['ignore', 'ignore', 'inherit'] })
  return folder
}

/** The command line of a checkout. It answers with its output, and with what all its processes used. */
export function commandLine(folder, scratch) {
  return (args, workspace) => {
    const USAGE_FOLDER = mkdtempSync(join(scratch, 'usage-'))
    const NODE_OPTIONS = `--import=${pathToFileURL(join(import.meta.dirname, 'sample-usage.ts'))}`
    const command = [join(folder, 'bin/groundscope.js'), ...args, '--workspace', workspace]
    const started = performance.now()
    const output = execFileSync(process.execPath, command, {
      env: { ...process.env, USAGE_FOLDER, NODE_OPTIONS },
      stdio: 'pipe',
      maxBuffer: 1e9,
    }).toString()
    const seconds = (performance.now() - started) / 1000
    const used = readdirSync(USAGE_FOLDER).flatMap((file) =>
      JSON.parse(readFileSync(join(USAGE_FOLDER, file), 'utf8') || '[]'),
    )
    return {
      output,
      seconds,
      cpuSeconds: used.reduce((sum, { userCPUTime, systemCPUTime }) => sum + (userCPUTime + systemCPUTime) / 1e6, 0),
      peakBytes: 1024 * Math.max(...used.map(({ maxRSS }) => maxRSS)),
    }
  }
}

/** An earlier commit, and then this tree. `BENCH_CHECKOUT` names a built checkout of the first, and spares its install. */
export function sidesIn(scratch, { isAlone = false } = {}) {
  const folders = { ...(!isAlone && { [commit]: checkout ?? build(join(scratch, commit)) }), 'this tree': root }
  return Object.entries(folders).map(([name, folder]) => ({ name, folder, cli: commandLine(folder, scratch) }))
}

/** The order changes with each turn, since a shared machine's speed drifts. */
export function inTurns(turns, sides, work) {
  for (let turn = 0; turn < turns; turn++) for (const side of turn % 2 ? sides.toReversed() : sides) work(side, turn)
}
