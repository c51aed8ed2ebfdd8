import { useMutation, useQueryClient } from '@tanstack/react-query'
import { FileInput, FolderOutput, Pause, Play, Stethoscope } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Job } from '../../../contract/jobs.ts'
import type { Draw, ProbeFolder, ProbeReport } from '../../../contract/probes.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { Button, explained, JobProgress, Notice, plural } from '../../ui/index.ts'
import { useJobAbout } from '../jobs/use-job-about.ts'
import { ProbeDialog } from '../runs/probe/ProbeDialog.tsx'
import { AnswersDialog } from './AnswersDialog.tsx'

function useProbeJob(runId: number): Job<ProbeFolder> | undefined {
  const queries = useQueryClient()
  const job = useJobAbout<ProbeFolder>('probe', runId)
  const ended = job?.status === 'running' ? undefined : job?.id
  useEffect(() => void (ended && queries.invalidateQueries()), [ended, queries])
  return job
}

interface Props {
  run: RunSummary
  report: ProbeReport
  /** The page's, which a run without probes then starts with. */
  draw: Draw | null
  onStarted(): void
  /** The run's name, where there are several. */
  children?: ReactNode
}

/** How far one run's probes are, and what can be done next. */
export function ProbeState({ run, report, draw, onStarted, children }: Props): ReactNode {
  const [dialog, setDialog] = useState<'probe' | 'export' | 'answers'>()
  const job = useProbeJob(run.id)
  const pause = useMutation(orpc.probes.pause.mutationOptions())
  const resume = useMutation(orpc.probes.resume.mutationOptions())
  const close = (): void => setDialog(undefined)
  const isOurs = run.method !== null
  const { probes } = report
  const left = probes.reduce((sum, { pending, errors }) => sum + pending + errors, 0)
  const canResume = isOurs && probes.some((probe) => probe.run && probe.pending + probe.errors > 0)
  const isWaiting = probes.some((probe) => !probe.run && probe.pending > 0)
  const isGoing = job?.status === 'running' || run.probed?.isRunning
  const progress =
    job?.status === 'running'
      ? job.progress
      : run.probed && { step: 'Probes', done: run.probed.finished, total: run.probed.total }
  const state =
    probes.length === 0
      ? 'Not probed yet.'
      : `${plural(probes.length, 'probe')}${left > 0 ? `, with ${plural(left, 'sample')} still to answer` : ''}.`

  return (
    <div className="stack">
      <div className="row wrap">
        {children}
        {isGoing ? (
          <div className="grow">
            <JobProgress
              progress={progress}
              action={
                <Button icon={Pause} isPending={pause.isPending} onPress={() => pause.mutate({ runId: run.id })}>
                  Pause
                </Button>
              }
            />
          </div>
        ) : (
          <>
            <span className="muted grow">{state}</span>
            {canResume && (
              <Button
                variant="primary"
                icon={Play}
                isPending={resume.isPending}
                onPress={() => resume.mutate({ runId: run.id, draw: report.draw ?? undefined })}
              >
                Resume
              </Button>
            )}
            {isOurs && (
              <Button
                variant={probes.length > 0 ? 'secondary' : 'primary'}
                icon={Stethoscope}
                onPress={() => setDialog('probe')}
              >
                {probes.length > 0 ? 'Probe again…' : 'Probe…'}
              </Button>
            )}
            <Button
              variant={isOurs || probes.length > 0 ? 'secondary' : 'primary'}
              icon={FolderOutput}
              onPress={() => setDialog('export')}
            >
              Export…
            </Button>
            {(isWaiting || (!isOurs && probes.length > 0)) && (
              <Button
                variant={isWaiting ? 'primary' : 'secondary'}
                icon={FileInput}
                onPress={() => setDialog('answers')}
              >
                Import answers…
              </Button>
            )}
          </>
        )}
      </div>
      {job?.error && job.problem?.code !== 'stopped' && (
        <Notice tone="warning">{explained({ message: job.error, problem: job.problem })}</Notice>
      )}
      {job?.result?.folder && isWaiting && (
        <Notice tone="good">
          Wrote {plural(job.result.samples, 'sample')} and {plural(job.result.images, 'image')} to {job.result.folder}.
          Let your model answer each row of samples.jsonl under its id, and then import the answers.
        </Notice>
      )}
      {dialog === 'answers' && <AnswersDialog run={run} onClose={close} />}
      {dialog && dialog !== 'answers' && (
        <ProbeDialog runId={run.id} isExport={dialog === 'export'} draw={draw} onStarted={onStarted} onClose={close} />
      )}
    </div>
  )
}
