import { type ReactNode, useId } from 'react'
import './Page.css'

interface PageProps {
  title: string
  /** Before the title, such as a way back. */
  leading?: ReactNode
  /** Beside the title: pickers, badges, a line of facts. */
  toolbar?: ReactNode
  /** At the right of the header. */
  actions?: ReactNode
  /** `wide` and `narrow` scroll, with padding. `fill` hands the whole area, a flex row, to the children. */
  layout?: 'wide' | 'narrow' | 'fill'
  children: ReactNode
}

export function Page({ title, leading, toolbar, actions, layout = 'wide', children }: PageProps): ReactNode {
  return (
    <div className="page">
      <title>{`${title} · Groundscope`}</title>
      <header className="page-header">
        {leading}
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        <div className="row page-toolbar">{toolbar}</div>
        {actions && <div className="row page-actions">{actions}</div>}
      </header>
      {layout === 'fill' ? (
        <div className="page-fill">{children}</div>
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        <div className="page-scroll" tabIndex={0}>
          <div className={`page-content page-${layout}`}>{children}</div>
        </div>
      )}
    </div>
  )
}

interface PanelProps {
  title?: string
  description?: ReactNode
  actions?: ReactNode
  /** No padding, for a table that runs to the edges. */
  flush?: boolean
  className?: string
  children: ReactNode
}

export function Panel({ title, description, actions, flush, className = '', children }: PanelProps): ReactNode {
  const id = useId()
  return (
    <section className={`panel ${className}`} aria-labelledby={title ? id : undefined}>
      {title && (
        <div className="panel-header">
          <div className="grow">
            <h2 id={id}>{title}</h2>
            {description && <p className="muted small">{description}</p>}
          </div>
          {actions}
        </div>
      )}
      <div className={flush ? 'panel-flush' : 'panel-body stack'}>{children}</div>
    </section>
  )
}

/** One headline figure. */
export function Stat({ label, value, detail }: { label: string; value: ReactNode; detail?: ReactNode }): ReactNode {
  return (
    <div className="stat">
      <div className="muted small">{label}</div>
      <div className="stat-value number">{value}</div>
      {detail && <div className="muted small number">{detail}</div>}
    </div>
  )
}
