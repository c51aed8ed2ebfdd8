import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import './Badge.css'

export type Tone = 'neutral' | 'accent' | 'good' | 'bad' | 'warning'

interface BadgeProps {
  tone?: Tone
  icon?: LucideIcon
  /** Any CSS colour, shown as a swatch before the text. */
  colour?: string
  title?: string
  children: ReactNode
}

export function Badge({ tone = 'neutral', icon: Icon, colour, title, children }: BadgeProps): ReactNode {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {Icon && <Icon aria-hidden />}
      {colour && <Swatch colour={colour} />}
      <span className="truncate">{children}</span>
    </span>
  )
}

export function Swatch({ colour }: { colour: string }): ReactNode {
  return <span className="swatch" style={{ background: colour }} />
}
