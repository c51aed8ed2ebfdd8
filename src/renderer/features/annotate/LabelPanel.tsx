import { RotateCcw, Undo2 } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import type { Label } from '../../../contract/annotate.ts'
import type { Size } from '../../../core/geometry/box.ts'
import { Badge, Button, Checkbox, TextField } from '../../ui/index.ts'
import { useEditState, useEdits, useUnsaved } from '../edits/Edits.tsx'
import { BoxFields } from './BoxFields.tsx'
import { MaskFields } from './MaskFields.tsx'
import { useMaskJobs } from './MaskJobs.tsx'
import { changeIn, isSameTruth, type Labelling } from './use-label.ts'
import './annotate.css'

const STATES: Record<Labelling['state'], string> = {
  untouched: '',
  saving: 'Saving…',
  saved: 'Saved',
  failed: 'Not saved',
}

export function OriginBadge({ origin }: Pick<Label, 'origin'>): ReactNode {
  if (origin !== 'model-proposed') return origin && <Badge>Drawn</Badge>
  return <Badge title="A model's box, accepted unchanged">Model-proposed</Badge>
}

interface Props {
  labelling: Labelling
  size: Size | null
  children?: ReactNode
}

/** Edits a sample's expression and boxes. There is no save button. */
export function LabelPanel({ labelling, size, children }: Props): ReactNode {
  const { label, source, change, state, editing, masking, hasImportedMask } = labelling
  useMaskJobs()
  const isCorrected =
    label.expression !== source.expression ||
    !isSameTruth(label.truth, source.truth) ||
    (hasImportedMask && Boolean(label.mask?.origin)) ||
    label.also.length > 0
  const [{ undo }, { canUndo }] = [useEdits(), useEditState()]
  return (
    <div className="side-form">
      <div className="side-scroll stack">
        <ExpressionField {...labelling} />
        <section className="label-section">
          <div className="row">
            <h2>Ground truth</h2>
            <OriginBadge origin={label.origin} />
          </div>
          {label.truth?.length === 0 && <p>No box: the expression means no object.</p>}
          {label.truth === null && (
            <div className="row">
              <span className="grow">Not labelled yet.</span>
              <Button size="small" onPress={() => editing.onChange([])}>
                It means no object
              </Button>
            </div>
          )}
          <BoxFields {...editing} size={size} />
        </section>
        <MaskFields masking={masking} isStored />
        <Checkbox
          isSelected={label.excluded}
          onChange={(excluded) => change({ excluded })}
          description="Drops it from the corrected labels."
        >
          Exclude this sample
        </Checkbox>
        {children}
      </div>
      <div className="side-foot row">
        <Button icon={Undo2} isDisabled={!canUndo} onPress={undo}>
          Undo change
        </Button>
        {isCorrected && state !== 'saving' && (
          <Button
            icon={RotateCcw}
            onPress={() => change({ ...source, ...(hasImportedMask && { mask: null }), origin: null, also: [] })}
          >
            Restore the source
          </Button>
        )}
        <span className="grow" />
        <span className="muted small" role="status" aria-label="Label">
          {STATES[state]}
        </span>
      </div>
    </div>
  )
}

/** Saves on Enter, on losing the focus, and on going away. */
function ExpressionField({ sampleId, label, source, change }: Labelling): ReactNode {
  const edits = useEdits()
  const slot = `words ${sampleId}`
  const [isBlank, setBlank] = useState(false)
  const draft = useUnsaved(slot)
  const typed = isBlank ? '' : changeIn(draft).expression

  function forget(): void {
    const kept = edits.unsaved(slot)
    if (kept) edits.discard(kept)
  }
  function type(expression: string): void {
    setBlank(!expression.trim())
    if (!expression.trim()) forget()
    else
      edits.draft({
        slot,
        action: { kind: 'label', sampleId, change: { expression } },
        label: `Reworded “${label.expression}”`,
      })
  }
  function commit(): void {
    const expression = changeIn(edits.unsaved(slot)).expression?.trim()
    if (expression && expression !== label.expression) change({ expression })
    forget()
    setBlank(false)
  }
  const onLeave = useEffectEvent(commit)
  useEffect(() => () => onLeave(), [])
  return (
    <TextField
      label="Expression"
      maxLength={2000}
      description={label.expression !== source.expression && `The source says “${source.expression}”.`}
      error={isBlank ? 'An expression cannot be empty; the last one stays.' : null}
      value={typed ?? label.expression}
      onChange={type}
      onBlur={commit}
      onKeyDown={(event) => (event.key === 'Enter' ? commit() : event.continuePropagation())}
    />
  )
}
