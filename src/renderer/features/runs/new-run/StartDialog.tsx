import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Estimate, RunRequest } from '../../../../contract/runs.ts'
import type { Settings } from '../../../../core/config/settings.ts'
import { estimateInWords, reuseInWords } from '../../../../core/cost/estimate-text.ts'
import { api } from '../../../api.ts'
import { useLabels } from '../../../labels-in-use.ts'
import { Button, Dialog, explained, formatBytes, plural } from '../../../ui/index.ts'

const TYPING_PAUSE_MS = 300

/** Lets a query wait for the next key, which then takes its place. */
export async function afterTyping(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS))
  signal.throwIfAborted()
}

type Estimated = UseQueryResult<Estimate & { bytes: number }>

/** It has data only for this very request, so no estimate outlives a change. */
export function useEstimate(asked: (Omit<RunRequest, 'name'> & { settings: Settings }) | undefined): Estimated {
  // A cap changes no estimate, and is often typed just before the click on Start.
  const request = asked && { ...asked, settings: { ...asked.settings, limits: undefined } }
  return useQuery({
    queryKey: ['run-estimate', request],
    async queryFn({ signal }) {
      await afterTyping(signal)
      const estimate = await api.runs.estimate({ ...request, name: '' })
      return { ...estimate, bytes: await api.models.toDownload({ settings: request?.settings }) }
    },
    enabled: request !== undefined,
    gcTime: 0,
  })
}

interface Props {
  title: string
  estimate: Estimated
  /** What keeps the form from describing a run. */
  fault: string | undefined
  canStart: boolean
  isStarting: boolean
  onStart(): void
  onClose(): void
  children: ReactNode
}

/** A form that starts a run, with the estimate at its foot. */
export function StartDialog(props: Props): ReactNode {
  const { title, estimate, fault, canStart, isStarting, onStart, onClose, children } = props
  const labels = useLabels()
  const { data, error } = estimate
  const problem = fault ?? (error && explained(error))
  const actions = (
    <>
      <p className="grow estimate" role="status">
        {problem ? (
          <span className="field-error">{problem}</span>
        ) : data ? (
          <>
            <strong>{plural(data.samples, 'sample')}</strong>
            {labels === 'corrected' && ' of the corrected labels'}, {estimateInWords(data)}.{' '}
            {reuseInWords(data.reused, { isExpected: true })}
            {data.bytes > 0 && ` It first downloads ${formatBytes(data.bytes)} of weights.`}
          </>
        ) : (
          <span className="muted">Estimating…</span>
        )}
      </p>
      <Button onPress={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" icon={Play} isDisabled={!canStart} isPending={isStarting}>
        Start
      </Button>
    </>
  )
  return (
    <Dialog
      title={title}
      size="large"
      onClose={onClose}
      onSubmit={() => canStart && !isStarting && onStart()}
      actions={actions}
    >
      {children}
    </Dialog>
  )
}
