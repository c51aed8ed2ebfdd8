import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { countedPeople, type ReviewSet } from '../../../contract/review-sets.ts'
import { orpc } from '../../api.ts'
import { Checkbox, FormDialog, formatCount } from '../../ui/index.ts'
import { useReviewers } from '../review/use-reviewer.ts'

export function ReviewersDialog({ set, onClose }: { set: ReviewSet; onClose(): void }): ReactNode {
  const people = useReviewers().filter(({ kind }) => kind === 'person')
  const [keys, setKeys] = useState(set.named ?? countedPeople(set).map(({ key }) => key))
  const save = useMutation(
    orpc.reviewSets.nameReviewers.mutationOptions({ meta: { showsError: true }, onSuccess: onClose }),
  )
  const reviewerIds = people.filter(({ key }) => keys.includes(key)).map(({ id }) => id)
  return (
    <FormDialog
      title="The set's reviewers"
      verb="Save"
      size="small"
      mutation={save}
      onSubmit={() => save.mutate({ setId: set.id, reviewerIds })}
      onClose={onClose}
    >
      <p className="muted">Only their reviews count in the shares and in kappa.</p>
      {people.map(({ id, key, name }) => (
        <Checkbox
          key={id}
          isSelected={keys.includes(key)}
          onChange={(on) => setKeys(on ? [...keys, key] : keys.filter((other) => other !== key))}
        >
          {name} ({formatCount(set.reviewers.find((one) => one.id === id)?.reviewed ?? 0)} of {formatCount(set.size)})
        </Checkbox>
      ))}
    </FormDialog>
  )
}
