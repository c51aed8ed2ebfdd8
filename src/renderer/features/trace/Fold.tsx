import type { ReactNode } from 'react'

interface Props {
  title: string
  /** Beside the title, also while it is closed. */
  note?: ReactNode
  isOpenAtFirst?: boolean
  children: ReactNode
}

export function Fold({ title, note, isOpenAtFirst, children }: Props): ReactNode {
  return (
    <details className="fold disclosure" open={isOpenAtFirst}>
      <summary>
        <strong>{title}</strong> <span className="muted small">{note}</span>
      </summary>
      <div className="stack">{children}</div>
    </details>
  )
}
