// The default method under the probes, on half of the held-out images of second-sample. It prints only totals.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'
import { commandLine } from './support/earlier-commit.ts'

if (!hasSharedData) process.exit()

const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))
const command = commandLine(join(import.meta.dirname, '..'), scratch)
const cli = (...args) => command(args, join(scratch, 'workspace'))

function timed(name, samplesIn, ...args) {
  const { output, cpuSeconds } = cli(...args, '--json')
  console.log(`${name}: ${(cpuSeconds / samplesIn(JSON.parse(output))).toFixed(3)} CPU seconds a sample`)
}

try {
  const rows = readFileSync(sharedData('second-sample', 'samples.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)
  const heldOut = [...new Set(rows.map(({ image }) => image))].sort().slice(60, 90)
  const dataset = join(scratch, 'samples.jsonl')
  writeFileSync(dataset, rows.flatMap((row) => (heldOut.includes(row.image) ? JSON.stringify(row) : [])).join('\n'))
  cli('models', 'download')
  cli('import', 'dataset', dataset, '--name', 'held-out', '--images', sharedData('second-sample', 'images'))
  timed('The run', ({ total }) => total, 'run', '--dataset', 'held-out', '--name', 'evidence', '--set', 'device=cpu')
  const probe = ['probe', 'evidence', '--limit', '150']
  const probed = ({ probes }) => probes.reduce((sum, { samples }) => sum + samples, 0)
  timed('Probes of the words', probed, ...probe, '--probes', 'typos,shuffle,noun-only,no-words')
  timed('Probes of the image', probed, ...probe, '--probes', 'mirror,pad,blank,erase')
  for (const args of [probe, ['baselines', 'held-out']]) console.log(cli(...args).output)
  console.log(`Accuracy of the run: ${JSON.parse(cli('report', 'evidence', '--json').output).accuracy}`)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
