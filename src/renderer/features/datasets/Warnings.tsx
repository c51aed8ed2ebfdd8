import type { ReactNode } from 'react'
import { Notice } from '../../ui/index.ts'

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactNode {
  return [...new Set(warnings)].map((warning) => (
    <Notice key={warning} tone="warning">
      <span className="dataset-warning">{warning}</span>
    </Notice>
  ))
}
