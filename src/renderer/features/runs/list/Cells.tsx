import { ChevronDown, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunSummary } from '../../../../contract/runs.ts'
import { formatCount, formatDate, formatPercent, IconButton } from '../../../ui/index.ts'

export function Unfold(props: { label: string; isOpen: boolean; onChange(isOpen: boolean): void }): ReactNode {
  const { label, isOpen, onChange } = props
  return (
    <IconButton
      size="small"
      icon={isOpen ? ChevronDown : ChevronRight}
      label={label}
      aria-expanded={isOpen}
      onPress={() => onChange(!isOpen)}
    />
  )
}

interface Props {
  run: RunSummary
  method: string
  dataset: string
  createdAt: string
}

/** From the method to the date. */
export function Cells({ run, method, dataset, createdAt }: Props): ReactNode {
  const { status, finished, total, correct, scored } = run
  return (
    <>
      <td className="muted truncate" title={method}>
        {method}
      </td>
      <td className="muted truncate" title={dataset}>
        {dataset}
      </td>
      <td className="number">
        {status !== 'done' && `${formatCount(finished)} of `}
        {formatCount(total)}
      </td>
      <td className="number run-accuracy" title={`${formatCount(correct)} of ${formatCount(scored)} correct`}>
        {formatPercent(run.failed ? null : run.accuracy)}
      </td>
      <td className="number muted" title={formatDate(createdAt)}>
        {new Date(createdAt).toLocaleDateString(undefined, { dateStyle: 'medium' })}
      </td>
    </>
  )
}
