import { coloursOfRun } from '../../core/runs/colours.ts'
import type { Blame } from '../../core/scoring/score.ts'

export function runColour(runId: number): string {
  return `light-dark(${coloursOfRun(runId).join(', ')})`
}

export function blameColour(blame: Blame): string {
  return `var(--blame-${blame})`
}
