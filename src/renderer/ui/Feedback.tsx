import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { explained } from './advice.ts'
import type { Tone } from './Badge.tsx'
import { Button } from './Button.tsx'
import './Feedback.css'

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  bad: CircleAlert,
  warning: TriangleAlert,
}

interface NoticeProps {
  tone?: Tone
  title?: string
  action?: ReactNode
  children?: ReactNode
}

export function Notice({ tone = 'accent', title, action, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div className={`notice tone-${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon aria-hidden />
      <div className="grow">
        {title && <p className="notice-title">{title}</p>}
        {children}
      </div>
      {action}
    </div>
  )
}

/** Shows nothing while there is no error. */
export function ErrorNotice({ error, onRetry }: { error: unknown; onRetry?: () => void }): ReactNode {
  if (!error) return null
  const retry = onRetry && (
    <Button size="small" onPress={onRetry}>
      Try again
    </Button>
  )
  return (
    <Notice tone="bad" action={retry}>
      <span className="notice-error">{explained(error)}</span>
    </Notice>
  )
}

export function Loading({ label = 'Loading…' }: { label?: string }): ReactNode {
  return (
    <div className="loading" role="status">
      <LoaderCircle className="spin" aria-hidden />
      {label}
    </div>
  )
}

/** A query's data once it has any; until then a spinner, or its error with a way to retry. */
export function Loaded<Data>(props: { query: UseQueryResult<Data>; children(data: Data): ReactNode }): ReactNode {
  const { data, error, refetch } = props.query
  if (data !== undefined) return props.children(data)
  return error ? <ErrorNotice error={error} onRetry={() => void refetch()} /> : <Loading />
}

interface EmptyStateProps {
  icon?: LucideIcon
  title: string
  /** The buttons for what to do next. */
  action?: ReactNode
  children?: ReactNode
}

export function EmptyState({ icon: Icon, title, action, children }: EmptyStateProps): ReactNode {
  return (
    <div className="empty-state">
      {Icon && <Icon aria-hidden />}
      <h2>{title}</h2>
      {children && <div className="muted">{children}</div>}
      {action && <div className="row">{action}</div>}
    </div>
  )
}

interface ProgressBarProps {
  label: string
  hideLabel?: boolean
  /** From 0 to 1; null while unknown. */
  value: number | null
  /** Shown at the right, in place of the percentage. */
  detail?: string
}

export function ProgressBar({ label, hideLabel, value, detail }: ProgressBarProps): ReactNode {
  return (
    <Aria.ProgressBar className="progress" value={value ?? 0} maxValue={1} isIndeterminate={value === null}>
      {({ percentage, valueText }) => (
        <>
          <Aria.Label className={hideLabel ? 'visually-hidden' : 'truncate'}>{label}</Aria.Label>
          {!hideLabel && <span className="muted number">{detail ?? valueText}</span>}
          <div className="progress-track">
            <div className={value === null ? 'progress-unknown' : ''} style={{ width: `${percentage ?? 30}%` }} />
          </div>
        </>
      )}
    </Aria.ProgressBar>
  )
}
