import { coloursOfRun, cssColour } from '../../core/colours.ts'

export function runColour(runId: number): string {
  return cssColour(coloursOfRun(runId))
}
