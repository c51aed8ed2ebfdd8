import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useRef } from 'react'
import type { Conflict, ConflictSide, Settlement } from '../../../contract/annotate.ts'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { LABEL_VERDICT_TEXT } from '../../../core/audit/verdicts.ts'
import { imageUrl, orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, formatCount, Loaded, plural } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'
import { UndoButton, useEditState, useEdits } from '../edits/Edits.tsx'

const DOUBLE_CLICK_MS = 400
const SIDES = { mine: 'Keep mine', theirs: 'Take theirs' } as const
const keeps = Object.keys(SIDES) as Settlement['keep'][]

const DIFFERENCES = { truth: 'another box', expression: 'another expression', verdict: 'another verdict' }

function sideInWords({ verdicts, signed }: ConflictSide): string {
  const said = verdicts.map((verdict) => LABEL_VERDICT_TEXT[verdict].label).join(', ')
  return `${said}${signed?.name ? `, by ${signed.name}` : ''}${signed?.reason ? `: ${signed.reason}` : ''}`
}

/** One conflict at a time, with the two labels side by side. */
export function ConflictsDialog({ dataset, onClose }: { dataset: DatasetSummary; onClose(): void }): ReactNode {
  const conflicts = useQuery(orpc.annotate.conflicts.queryOptions({ input: { datasetId: dataset.id } }))
  const edits = useEdits()
  const unsaved = useEditState().unsaved.filter(({ action }) => action.kind === 'settle')
  const isSaving = unsaved.some(({ state }) => state === 'saving')
  const lastAt = useRef(-DOUBLE_CLICK_MS)
  function settle(keep: Settlement['keep'], chosen: readonly Conflict[]): void {
    // The next conflict's buttons are in the same place, and a double click must not settle it unseen.
    if (performance.now() - lastAt.current < DOUBLE_CLICK_MS) return
    lastAt.current = performance.now()
    const settlements = chosen.map(({ sampleId, field, value }) => ({ sampleId, field, value, keep }))
    edits.save({
      action: { kind: 'settle', settlements },
      slot: `settle ${dataset.id}`,
      label: `Settled ${plural(chosen.length, 'conflict')}`,
    })
  }
  const all = conflicts.data ?? []
  const button = (keep: Settlement['keep'], chosen: readonly Conflict[], label: string): ReactNode => (
    <Button key={keep} isPending={isSaving || conflicts.isFetching} onPress={() => settle(keep, chosen)}>
      {label}
    </Button>
  )
  const actions = (
    <>
      {all.length > 1 && keeps.map((keep) => button(keep, all, `${SIDES[keep]} for all ${formatCount(all.length)}`))}
      <span className="grow" />
      <UndoButton />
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
                Sample {first.sourceId} has {DIFFERENCES[first.field]} from your colleague. The one that you turn down
                does not come back with their next file.
              </p>
              <div className="conflict-sides">
                {keeps.map((keep) => (
                  <figure key={keep} className="stack">
                    <div className="conflict-image">
                      <Overlay
                        src={first.imageId === null ? null : imageUrl(first.imageId)}
                        size={first.size}
                        alt={first[keep].expression}
                        boxes={[
                          ...styledBoxes(first[keep].truth, 'truth'),
                          ...styledBoxes(first[keep].also, 'truth', 'Also'),
                        ]}
                      />
                    </div>
                    <figcaption className="grow">
                      {first[keep].expression}
                      <p className="muted small">{sideInWords(first[keep])}</p>
                    </figcaption>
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
      <ErrorNotice error={unsaved.find(({ state }) => state === 'failed')?.error} />
    </Dialog>
  )
}
