import { useMutation } from '@tanstack/react-query'
import { Check, ScanSearch } from 'lucide-react'
import { type FormEvent, type ReactNode, useRef, useState } from 'react'
import type { Label } from '../../../contract/annotate.ts'
import type { Picture } from '../../../contract/traces.ts'
import type { PinnedSettings } from '../../../core/agent/settings.ts'
import type { Box } from '../../../core/geometry/box.ts'
import { methodOf } from '../../../core/methods/index.ts'
import { orpc } from '../../api.ts'
import { Button, Notice, TextField, useShortcuts } from '../../ui/index.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import type { Mark } from '../../viewer/BoxMark.tsx'
import { Fold } from '../trace/Fold.tsx'
import { GroundingStatus } from '../trace/GroundingStatus.tsx'
import { ModelFields, Warnings } from '../trace/ModelFields.tsx'
import { marksOf } from '../trace/marks.ts'
import { resultOf, useReading } from '../trace/reading.ts'
import { useGrounding } from '../trace/use-grounding.ts'
import { AdoptList } from './AdoptList.tsx'
import { BoxFields } from './BoxFields.tsx'
import { OriginBadge } from './LabelPanel.tsx'

/** Lays out the picture, with these marks and boxes to edit, beside a form. */
export type EditorLayout = (marks: Mark[], editing: Editing, form: ReactNode) => ReactNode

interface Props {
  picture: Picture & { id: number }
  settings: PinnedSettings
  onSettings(settings: PinnedSettings): void
  layout: EditorLayout
}

interface Placed {
  truth: Box[]
  origin: NonNullable<Label['origin']>
}

const NOTHING: Placed = { truth: [], origin: 'drawn' }
const NO_LAYERS = { truth: false, prediction: false, candidates: false, dropped: false, mask: false }

/** Enter asks the agent for a box, and Enter again accepts the box, whoever placed it. */
export function NewExpression({ picture, settings, onSettings, layout }: Props): ReactNode {
  const form = useRef<HTMLFormElement>(null)
  const [expression, setExpression] = useState('')
  const [placed, setPlaced] = useState(NOTHING)
  const grounding = useGrounding()
  const reading = useReading(picture, grounding.data ? resultOf(grounding.data) : null, null)
  const hasWords = expression.trim() !== ''
  const hasBox = placed.truth.length > 0
  const add = useMutation(
    orpc.annotate.add.mutationOptions({
      onSuccess() {
        setExpression('')
        setPlaced(NOTHING)
        grounding.cancel()
        form.current?.querySelector('input')?.focus()
      },
    }),
  )

  function propose(): void {
    grounding.mutate(
      { picture: picture.id, query: expression, settings },
      { onSuccess: ({ prediction }) => setPlaced({ truth: prediction, origin: 'model-proposed' }) },
    )
  }

  function place(truth: Box[]): void {
    // A late proposal must not replace what the user has placed meanwhile.
    if (grounding.isPending) grounding.cancel()
    setPlaced({ truth, origin: 'drawn' })
  }

  function accept(label: Placed): void {
    if (!add.isPending) add.mutate({ imageId: picture.id, expression, ...label })
  }

  function submit(event?: FormEvent): void {
    event?.preventDefault()
    if (!hasWords || grounding.isPending) return
    if (hasBox) accept(placed)
    else propose()
  }

  useShortcuts('Annotate', [
    { keys: 'a', label: 'Propose a box, or accept it (Enter while typing)', run: () => submit() },
  ])

  const editing = { boxes: placed.truth, onChange: place }
  return layout(
    marksOf(reading, NO_LAYERS),
    editing,
    <form ref={form} className="side-scroll stack" aria-label="New expression" onSubmit={submit}>
      <TextField
        label="New expression"
        name="new-expression"
        placeholder="the cup on the left"
        maxLength={2000}
        description="Enter asks the agent for a box; Enter again accepts it."
        value={expression}
        onChange={setExpression}
      />
      <div className="row">
        <Button
          type="submit"
          variant="primary"
          icon={hasBox ? Check : ScanSearch}
          isDisabled={!hasWords || grounding.isPending}
        >
          {hasBox ? 'Accept' : 'Propose a box'}
        </Button>
        <Button isDisabled={!hasWords || grounding.isPending} onPress={hasBox ? propose : () => accept(NOTHING)}>
          {hasBox ? 'Propose again' : 'It means no object'}
        </Button>
        {hasBox && <OriginBadge origin={placed.origin} />}
      </div>
      <GroundingStatus grounding={grounding} />
      {reading.result?.prediction.length === 0 && !hasBox && (
        <Notice tone="warning">{reading.verdict?.sentence} Draw the box, or try other words.</Notice>
      )}
      <BoxFields {...editing} size={picture.size} />
      <AdoptList reading={reading} onAdopt={(truth) => setPlaced({ truth, origin: 'model-proposed' })} />
      <Fold title="Models" note={methodOf(settings).title}>
        <ModelFields settings={settings} onChange={onSettings} />
      </Fold>
      <Warnings settings={settings} />
    </form>,
  )
}
