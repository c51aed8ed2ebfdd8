import type { ReactNode } from 'react'
import { runColour, Swatch } from '../../ui/index.ts'

export function RunSwatch({ runId }: { runId: number }): ReactNode {
  return <Swatch colour={runColour(runId)} />
}
