import { writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isMainThread } from 'node:worker_threads'

// Preloaded into every process of a command, of any commit. Workers are killed, so they cannot wait for their exit.
const path = join(process.env.USAGE_FOLDER, `${basename(process.argv[1])}.${process.pid}`)
const save = () => writeFileSync(path, JSON.stringify(process.resourceUsage()))
if (isMainThread) {
  setInterval(save, 200).unref()
  process.on('exit', save)
}
