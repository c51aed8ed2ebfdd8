import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Caveat } from '../../../contract/analysis.ts'
import { Badge, Notice } from '../../ui/index.ts'

export function CaveatBadges({ caveats }: { caveats: readonly Caveat[] }): ReactNode {
  return caveats.map(({ label, text }) => (
    <Badge key={label} tone="warning" icon={label === 'oracle' ? Eye : undefined} title={text}>
      {label}
    </Badge>
  ))
}

/** A run's warnings, less the one that its caveats already give. */
export function besidesOracle(warnings: readonly string[]): string[] {
  return warnings.filter((text) => !text.startsWith('Oracle'))
}

/** What to know before quoting the figures on the page. */
export function CaveatNotice({ texts }: { texts: readonly string[] }): ReactNode {
  if (texts.length === 0) return null
  return (
    <Notice tone="warning">
      {[...new Set(texts)].map((text) => (
        <p key={text}>{text}</p>
      ))}
    </Notice>
  )
}
