import { writeFileSync } from 'node:fs'

// Preloaded into a child, which is killed once it has answered: its CPU time and peak memory are saved just before.
const send = process.send.bind(process)
process.send = (answer) => {
  if (answer.kind === 'result') writeFileSync(process.env.USAGE_FILE, JSON.stringify(process.resourceUsage()))
  return send(answer)
}
