import type { ReactNode } from 'react'
import { failureOf, type Problem } from '../../../core/errors.ts'
import { Button, Dialog, ErrorNotice, JobProgress } from '../../ui/index.ts'
import { useJob } from './use-job.ts'

interface Props<Change> {
  title: string
  /** On the button that starts the job. */
  verb: string
  isReady: boolean
  size?: 'medium' | 'large'
  begin(change?: Change): Promise<{ jobId: number }>
  /** What to offer under a failure's message. */
  remedy?(problem: Problem, retry: (change: Change) => void): ReactNode
  onClose(): void
  children: ReactNode
}

/** A form that starts a job. It closes when the job succeeds; closed earlier, it leaves the job going. */
export function JobDialog<Change>({
  title,
  verb,
  isReady,
  size,
  begin,
  remedy,
  onClose,
  children,
}: Props<Change>): ReactNode {
  const { start, dismissFailure, job, isBusy, error } = useJob(begin, onClose)
  const close = (): void => {
    dismissFailure()
    onClose()
  }
  const actions = (
    <div className="stack grow">
      {!isBusy && <ErrorNotice error={error} />}
      {!isBusy && !!error && remedy?.(failureOf(error).problem, start)}
      <div className="row">
        <div className="grow">{isBusy && <JobProgress progress={job?.progress ?? null} />}</div>
        <Button onPress={close}>{isBusy ? 'Continue in the background' : 'Cancel'}</Button>
        <Button type="submit" variant="primary" isDisabled={!isReady} isPending={isBusy}>
          {verb}
        </Button>
      </div>
    </div>
  )
  return (
    <Dialog title={title} size={size} onClose={close} actions={actions} onSubmit={() => isReady && !isBusy && start()}>
      {children}
    </Dialog>
  )
}
