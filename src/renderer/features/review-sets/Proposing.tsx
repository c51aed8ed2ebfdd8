import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import { reviewerLabel } from '../../../contract/review.ts'
import type { ProposedTags } from '../../../contract/review-sets.ts'
import type { RoleSettings } from '../../../core/config/settings.ts'
import { estimateInWords } from '../../../core/cost/estimate-text.ts'
import { tokensOf } from '../../../core/cost/usage.ts'
import { orpc } from '../../api.ts'
import {
  Button,
  ErrorNotice,
  examples,
  explained,
  FormDialog,
  formatCost,
  JobProgress,
  Notice,
  plural,
} from '../../ui/index.ts'
import { useJobAbout } from '../jobs/use-job-about.ts'
import { useTags } from '../review/use-tagging.ts'
import { ModelPicker } from '../settings/ModelPicker.tsx'

export function ProposeDialog({ setId, onClose }: { setId: number; onClose(): void }): ReactNode {
  const [model, setModel] = useState<RoleSettings>({})
  const isChosen = Boolean(model.baseUrl && model.model)
  const estimate = useQuery(
    orpc.reviewSets.estimateProposals.queryOptions({ input: { setId, model }, enabled: isChosen }),
  )
  const propose = useMutation(
    orpc.reviewSets.propose.mutationOptions({ meta: { showsError: true }, onSuccess: onClose }),
  )
  const undescribed = useTags().filter(({ archived, description }) => !archived && !description)
  const forecast = estimate.data?.samples
    ? `${plural(estimate.data.samples, 'sample')} to tag: ${estimateInWords(estimate.data)}.`
    : estimate.data && 'This model has tagged all of the set already.'
  return (
    <FormDialog
      title="Let a model propose tags"
      verb="Start"
      mutation={propose}
      isReady={isChosen && Boolean(estimate.data?.samples)}
      onSubmit={() => propose.mutate({ setId, model })}
      onClose={onClose}
    >
      <p className="muted">
        It gets each image with its boxes, what the system wrote, and the tags' descriptions. Its tags are shown as
        model-labelled, and never count in people's shares.
      </p>
      <ModelPicker label="Tagger" value={model} onChange={setModel} />
      {undescribed.length > 0 && (
        <Notice tone="warning">
          It is not offered tags without a description: {examples(undescribed.map(({ name }) => name))}.
        </Notice>
      )}
      <ErrorNotice error={estimate.error} />
      <p role="status">{isChosen ? forecast : 'Choose a server, and a model on it that sees images.'}</p>
    </FormDialog>
  )
}

/** A model's tagging of this set: its progress, and then how it went. */
export function ProposeJob({ setId }: { setId: number }): ReactNode {
  const queries = useQueryClient()
  const job = useJobAbout<ProposedTags>('tags', setId)
  const dismiss = useMutation(orpc.jobs.cancel.mutationOptions())
  const hasEnded = job !== undefined && job.status !== 'running'
  useEffect(() => void (hasEnded && queries.invalidateQueries()), [hasEnded, queries])
  if (!job) return null
  const button = (
    <Button size="small" onPress={() => dismiss.mutate({ jobId: job.id })}>
      {hasEnded ? 'Dismiss' : 'Stop'}
    </Button>
  )
  if (!hasEnded) return <JobProgress progress={job.progress} label={job.title} action={button} />
  if (!job.result) {
    return (
      <Notice tone="bad" title={`${job.title} stopped`} action={button}>
        {explained({ message: job.error, problem: job.problem })} The tags so far are kept, and starting it again goes
        on from there.
      </Notice>
    )
  }
  const { reviewer, tagged, spent, warnings } = job.result
  return (
    <Notice tone={warnings.length > 0 ? 'warning' : 'good'} action={button}>
      {reviewerLabel(reviewer)} has tagged {plural(tagged, 'sample')}, for {plural(tokensOf(spent), 'token')}
      {spent.cost ? ` and a cost of ${formatCost(spent.cost)}` : ''}. {warnings.join(' ')}
    </Notice>
  )
}
