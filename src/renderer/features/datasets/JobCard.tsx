import { useMutation } from '@tanstack/react-query'
import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { changesInWords, type ImportJob } from '../../../contract/datasets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import {
  Button,
  explained,
  formatCount,
  formatPercent,
  IconButton,
  JobProgress,
  LinkButton,
  Notice,
  Panel,
  plural,
} from '../../ui/index.ts'
import { ImportActions } from './ImportActions.tsx'
import { isOfSeries, SeriesOutcome } from './SeriesOutcome.tsx'
import { Warnings } from './Warnings.tsx'

type Result = NonNullable<ImportJob['result']>

/** `shown` are the warnings that the datasets below already show. */
export function JobCard({ job, shown }: { job: ImportJob; shown: ReadonlySet<string> }): ReactNode {
  const { mutate } = useMutation(orpc.jobs.cancel.mutationOptions())
  const dismiss = (): void => mutate({ jobId: job.id })
  const { title, result, error } = job
  if (job.status === 'running') {
    return (
      <Panel title={title} actions={<Button onPress={dismiss}>Stop</Button>}>
        <JobProgress progress={job.progress} />
      </Panel>
    )
  }
  const close = <IconButton icon={X} label="Dismiss" size="small" onPress={dismiss} />
  if (!result) {
    return (
      <Notice tone="bad" title={`${title} failed`} action={close}>
        <span className="notice-error">{explained({ message: error, problem: job.problem })}</span>
      </Notice>
    )
  }
  if (isOfSeries(result)) return <SeriesOutcome imported={result} close={close} />
  const actions = (
    <div className="row">
      {'runId' in result && (
        <LinkButton size="small" href={routes.browse({ dataset: result.datasetId, run: result.runId })}>
          Browse the run
        </LinkButton>
      )}
      {'added' in result && <ImportActions imported={result} onUndone={dismiss} />}
      {close}
    </div>
  )
  return (
    <div className="stack job-outcome" role="status">
      <Notice tone="good" action={actions}>
        {outcomeInWords(result)}
      </Notice>
      <Warnings warnings={result.warnings.filter((warning) => !shown.has(warning))} />
      {'unmatchedRows' in result && result.unmatched > 1 && (
        <details>
          <summary>Unmatched rows{result.unmatched > result.unmatchedRows.length && ' (the first ones)'}</summary>
          <pre>{result.unmatchedRows.join('\n')}</pre>
        </details>
      )}
    </div>
  )
}

function outcomeInWords(result: Result): string {
  if ('runId' in result) {
    const score =
      result.accuracy === null
        ? ''
        : `, ${formatCount(result.correct)} correct (${formatPercent(result.accuracy)}${'answers' in result && result.answers === 'points' ? ', as points' : result.rule === 'point' ? ', by their centres' : ''})`
    return `Imported the run ${result.name} on ${result.dataset}: ${plural(result.total, 'result')}${score}.`
  }
  if ('added' in result)
    return `Imported ${result.name}: ${plural(result.samples, 'sample')} (${changesInWords(result)}).`
  return `${result.name} has ${formatCount(result.images - result.missingImages)} of its ${plural(result.images, 'image')}.`
}
