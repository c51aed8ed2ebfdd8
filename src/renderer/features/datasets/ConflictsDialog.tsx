import { useMutation, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { Conflict, Settlement } from '../../../contract/annotate.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { imageUrl, orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, formatCount, Loaded } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'

const DOUBLE_CLICK_MS = 400
const SIDES = { mine: 'Keep mine', theirs: 'Take theirs' } as const
const keeps = Object.keys(SIDES) as Settlement['keep'][]

/** One conflict at a time, with the two labels side by side. */
export function ConflictsDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const conflicts = useQuery(orpc.annotate.conflicts.queryOptions({ input: { datasetId: dataset.id } }))
  const settle = useMutation(
    orpc.annotate.settle.mutationOptions({
      meta: { showsError: true },
      // The next conflict's buttons are in the same place, and a double click must not settle it unseen.
      onSuccess: () => new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS)),
    }),
  )
  const all = conflicts.data ?? []
  const button = (keep: Settlement['keep'], chosen: readonly Conflict[], label: string): ReactNode => (
    <Button
      key={keep}
      isPending={settle.isPending || conflicts.isFetching}
      onPress={() =>
        settle.mutate({ settlements: chosen.map(({ sampleId, field, value }) => ({ sampleId, field, value, keep })) })
      }
    >
      {label}
    </Button>
  )
  const actions = (
    <>
      {all.length > 1 && keeps.map((keep) => button(keep, all, `${SIDES[keep]} for all ${formatCount(all.length)}`))}
      <span className="grow" />
      <Button onPress={onClose}>Close</Button>
    </>
  )
  return (
    <Dialog title={`Conflicts in ${dataset.name}`} size="large" onClose={onClose} actions={actions}>
      <Loaded query={conflicts}>
        {([first]) =>
          first ? (
            <>
              <p>
                Sample {first.sourceId} has {first.field === 'truth' ? 'another box' : 'another expression'} in your
                colleague's copy. The one that you turn down does not come back with their next file.
              </p>
              <div className="conflict-sides">
                {keeps.map((keep) => (
                  <figure key={keep} className="stack">
                    <div className="conflict-image">
                      <Overlay
                        src={imageUrl(first.imageId)}
                        size={first.size}
                        alt={first[keep].expression}
                        boxes={styledBoxes(first[keep].truth, 'truth')}
                      />
                    </div>
                    <figcaption className="grow">{first[keep].expression}</figcaption>
                    {button(keep, [first], SIDES[keep])}
                  </figure>
                ))}
              </div>
            </>
          ) : (
            <p role="status">Every conflict is settled.</p>
          )
        }
      </Loaded>
      <ErrorNotice error={settle.error} />
    </Dialog>
  )
}
