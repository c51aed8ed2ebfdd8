import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { orpc } from '../../api.ts'
import { Checkbox } from '../../ui/index.ts'

interface Props {
  datasetId: number
  value: LabelSet | undefined
  onChange(labels: LabelSet): void
}

/** Only a dataset with errata raises the question. */
export function AskedWords({ datasetId, value, onChange }: Props): ReactNode {
  const hasErrata = useQuery(orpc.audit.summary.queryOptions({ input: { datasetId } })).data
  return (
    hasErrata && (
      <Checkbox isSelected={value === 'corrected'} onChange={(is) => onChange(is ? 'corrected' : 'source')}>
        The model was asked the corrected expressions
      </Checkbox>
    )
  )
}
