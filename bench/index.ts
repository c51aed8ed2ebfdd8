// Runs each benchmark, or those named, in a process of its own: npm run bench -- throughput
import { spawnSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'
import { join } from 'node:path'

const known = readdirSync(import.meta.dirname).flatMap((file) => /^(?!index)(.+)\.ts$/.exec(file)?.[1] ?? [])
const names = process.argv.length > 2 ? process.argv.slice(2) : known
const unknown = names.find((name) => !known.includes(name))
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${known.join(', ')}.`)

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`)
for (const name of names) {
  console.log(`\n## ${name}`)
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.ts`)], { stdio: 'inherit' })
  if (status !== 0) process.exitCode = 1
}
