import type { ReactNode } from 'react'
import { Button, Dialog, ErrorNotice, JobProgress } from '../../ui/index.ts'
import { useJob } from './use-job.ts'

interface Props {
  title: string
  /** On the button that starts the job. */
  verb: string
  isReady: boolean
  size?: 'medium' | 'large'
  begin(): Promise<{ jobId: number }>
  onClose(): void
  children: ReactNode
}

/** A form that starts a job. It closes when the job succeeds; closed earlier, it leaves the job going. */
export function JobDialog({ title, verb, isReady, size, begin, onClose, children }: Props): ReactNode {
  const { start, dismissFailure, job, isBusy, error } = useJob(begin, onClose)
  const close = (): void => {
    dismissFailure()
    onClose()
  }
  const actions = (
    <div className="stack grow">
      {!isBusy && <ErrorNotice error={error} />}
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
