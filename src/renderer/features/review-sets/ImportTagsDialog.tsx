import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { NAME_LIMIT, reviewerLabel } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Checkbox, examples, FormDialog, PathField, plural, TextField, useToast } from '../../ui/index.ts'

export function ImportTagsDialog({ runId, onClose }: { runId: number; onClose(): void }): ReactNode {
  const toast = useToast()
  const [path, setPath] = useState('')
  const [reviewer, setReviewer] = useState('')
  const [modelLabelled, setModelLabelled] = useState(false)
  const importing = useMutation(
    orpc.reviewSets.importTags.mutationOptions({
      meta: { showsError: true },
      onSuccess({ reviewer, samples, createdTags, warnings }) {
        const remarks = [...(createdTags.length > 0 ? [`New tags: ${examples(createdTags)}.`] : []), ...warnings]
        toast([`${reviewerLabel(reviewer)} has reviewed ${plural(samples, 'sample')}.`, ...remarks].join(' '), {
          tone: warnings.length > 0 ? 'bad' : 'neutral',
        })
        onClose()
      },
    }),
  )
  return (
    <FormDialog
      title="Import tags"
      verb="Import"
      mutation={importing}
      isReady={path.trim() !== '' && reviewer.trim() !== ''}
      onSubmit={() => importing.mutate({ path, run: runId, reviewer, modelLabelled })}
      onClose={onClose}
    >
      <TextField
        label="Reviewer"
        description="A row replaces what this reviewer has said of its sample."
        autoFocus
        maxLength={NAME_LIMIT}
        value={reviewer}
        onChange={setReviewer}
      />
      <PathField
        kind="file"
        label="File"
        description='JSON Lines of {"id", "tags": [names], "note"}. An empty list means reviewed, with no tag.'
        value={path}
        onChange={setPath}
      />
      <Checkbox
        isSelected={modelLabelled}
        onChange={setModelLabelled}
        description="Then they never count in people's shares."
      >
        A model gave these tags
      </Checkbox>
    </FormDialog>
  )
}
