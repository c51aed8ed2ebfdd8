import { writeFileSync } from 'node:fs'
import { fromWire } from '../../src/engine/workers/wire.ts'

// Preloaded into a worker, which is killed once it has answered: its CPU time and peak memory are saved just before.
const send = process.send?.bind(process)
process.send &&= (answer) => {
  if (fromWire(answer).kind === 'result') writeFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage()))
  return send(answer)
}
