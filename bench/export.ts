// The export command beside an earlier commit's, on the same generated results: its time, and whether its output is the same.
import { execFileSync } from 'node:child_process'
import { createHash, hash } from 'node:crypto'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { gunzipSync } from 'node:zlib'
import { inTurns, sidesIn } from './support/earlier-commit.ts'

const ROWS = Number(process.env.BENCH_SAMPLES ?? 150_000)
const TURNS = Number(process.env.BENCH_TURNS ?? 3)

/** By the side's own code, so that each reads what it would have stored. One in ten results is reviewed. */
function generate({ folder }, workspace) {
  const from = (path) => JSON.stringify(pathToFileURL(join(folder, path)))
  const script = `
    import { fillWorkspace } from ${from('bench/support/large-workspace.ts')}
    import { openDatabase } from ${from('src/engine/store/database.ts')}
    const db = openDatabase(${JSON.stringify(workspace)})
    db.pragma('cache_size = -400000')
    fillWorkspace(db, { samples: ${ROWS}, runs: 2, tracedRuns: 1 })
    db.exec(\`DELETE FROM taggings; DELETE FROM reviews; UPDATE reviewers SET key = 'bench' || id;
      INSERT INTO taggings (sample_id, run_id, tag_id) SELECT sample_id, run_id, 1 FROM results WHERE sample_id % 10 = 1;
      INSERT INTO reviews (sample_id, run_id, reviewed, changed_at) SELECT sample_id, run_id, 1, 0 FROM taggings\`)
    db.close()`
  execFileSync(process.execPath, ['--input-type=module', '--eval', script])
}

/** Of a bundle, what each of its versions holds of a sample. */
function digestOf(path, format) {
  const bytes = readFileSync(path)
  if (format !== 'bundle') return hash('sha256', bytes)
  const [lines, digest] = [gunzipSync(bytes), createHash('sha256')]
  for (let start = lines.indexOf('\n') + 1, end; start < lines.length; start = end + 1) {
    end = lines.indexOf('\n', start)
    const { sample, result, correction, layers } = JSON.parse(lines.toString('utf8', start, end))
    digest.update(JSON.stringify([sample, result, correction, layers]))
  }
  return digest.digest('hex')
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
try {
  const sides = sidesIn(scratch).map((side, at) => ({ ...side, workspace: join(scratch, `w${at}`) }))
  for (const side of sides) generate(side, side.workspace)
  const path = join(scratch, 'out')
  for (const [run, kind] of Object.entries({ 'run-2': 'no traces', 'run-1': 'with traces' })) {
    for (const format of ['jsonl', 'csv', 'bundle']) {
      const turns = new Map()
      const digests = new Set()
      inTurns(TURNS, sides, (side) => {
        const used = side.cli(['export', run, '--format', format, '--out', path], side.workspace)
        turns.set(side, [...(turns.get(side) ?? []), used])
        digests.add(digestOf(path, format))
      })
      const compared = (measure) => {
        const [before, now] = sides.map((side) => median(turns.get(side).map((used) => used[measure])))
        return `${before.toFixed(1)} s to ${now.toFixed(1)} s (${(now / before).toFixed(2)})`
      }
      const output = digests.size === 1 ? 'the same output' : 'ANOTHER OUTPUT'
      console.log(
        `${format}, ${ROWS} results, ${kind}: ${compared('seconds')}; CPU ${compared('cpuSeconds')}; ${output}`,
      )
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
