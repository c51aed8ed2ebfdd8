import { Check, ScanSearch, SkipForward } from 'lucide-react'
import { type KeyboardEvent, type MouseEvent, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { FolderImage } from '../../../contract/annotate.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import { methodOf } from '../../../core/methods/index.ts'
import { Button, Checkbox, ErrorNotice, Notice, TextField, useShortcuts } from '../../ui/index.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import type { Mark } from '../../viewer/BoxMark.tsx'
import { RunningJob } from '../jobs/RunningJob.tsx'
import { Fold } from '../trace/Fold.tsx'
import { resultOf, useInspection } from '../trace/inspection.ts'
import { ModelFields, Warnings } from '../trace/ModelFields.tsx'
import { marksOf } from '../trace/marks.ts'
import { ConfidenceBadge } from '../trace/VerdictLine.tsx'
import { AdoptList } from './AdoptList.tsx'
import { AmbiguityHint, useAmbiguity } from './AmbiguityHint.tsx'
import { BoxFields } from './BoxFields.tsx'
import { OriginBadge } from './LabelPanel.tsx'
import { MaskFields } from './MaskFields.tsx'
import type { Task } from './proposals.ts'
import { isSameTruth } from './use-label.ts'
import { useNewExpression } from './use-new-expression.ts'

/** Lays out the image, with these marks and boxes to edit, beside a form. */
export type EditorLayout = (marks: Mark[], editing: Editing, form: ReactNode) => ReactNode

/** What stays the same from image to image. */
export interface Sitting {
  settings: PinnedSettings
  onSettings(settings: PinnedSettings): void
  carriesWords: boolean
  onCarriesWords(carries: boolean): void
  /** With the words that were last proposed for or saved. */
  onWords(words: string): void
  /** After these words were accepted. */
  next(words: string): void
}

interface Props {
  image: FolderImage
  task: Task | undefined
  sitting: Sitting
  layout: EditorLayout
}

const NO_LAYERS = { truth: false, prediction: false, candidates: false, dropped: false, mask: false }

/** The second click would accept a box that has not been seen. */
function ignoreDoubleClick(event: MouseEvent): void {
  if (event.detail < 2) return
  event.preventDefault()
  event.stopPropagation()
}

/** Enter asks the models for a box, and Enter again accepts the box, whoever placed it. */
export function NewExpression({ image, task, sitting, layout }: Props): ReactNode {
  const form = useRef<HTMLFormElement>(null)
  const label = useNewExpression(image, task, sitting.settings)
  const { text, placed, isOutdated, proposal, masking } = label
  const inspection = useInspection(image, proposal?.data ? resultOf(proposal.data) : null, null)
  const ambiguity = useAmbiguity(image, text, placed?.truth)
  const isWaiting = Boolean(proposal?.isFetching) && !placed
  const isBlocked = text.trim() === '' || isWaiting
  const canAccept = placed !== undefined && !isOutdated

  function propose(): void {
    label.propose()
    if (!task?.sampleId) sitting.onWords(text.trim())
  }

  function accept(accepted: NonNullable<typeof placed>, movesOn: boolean): void {
    label.save(accepted)
    if (!task?.sampleId) sitting.onWords(text.trim())
    if (movesOn) sitting.next(text.trim())
    else form.current?.querySelector('input')?.focus()
  }

  function submit(movesOn: boolean): void {
    if (isBlocked || !form.current?.checkValidity()) return
    if (masking.isBusy) setPutOff({ movesOn })
    else if (canAccept) accept(placed, movesOn)
    else propose()
  }

  // What is accepted is the mask that the last click gives.
  const [putOff, setPutOff] = useState<{ movesOn: boolean } | null>(null)
  const submitLate = useEffectEvent(submit)
  useEffect(() => {
    if (!putOff || masking.isBusy) return
    setPutOff(null)
    submitLate(putOff.movesOn)
  }, [putOff, masking.isBusy])

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !event.shiftKey) return
    event.preventDefault()
    submit(true)
  }

  useShortcuts('Annotate', [
    { keys: ['Enter', 'a'], label: 'Propose a box, or accept it', run: () => submit(false) },
    { keys: ['n', 'Shift+Enter'], label: 'Accept, and go to the next image', run: () => submit(true) },
  ])

  const editing: Editing = {
    ...masking.editing,
    boxes: placed?.truth ?? [],
    onChange: (truth) => label.place(truth, 'drawn'),
    onAccept: submit,
  }
  return layout(
    [...(ambiguity?.marks ?? []), ...marksOf(inspection, NO_LAYERS)],
    editing,
    <form
      ref={form}
      className="side-scroll stack"
      aria-label="New expression"
      onSubmit={(event) => {
        event.preventDefault()
        submit(false)
      }}
    >
      <div onKeyDownCapture={onKeyDown}>
        <TextField
          label={task?.sampleId ? 'Expression without a box' : 'New expression'}
          name="new-expression"
          placeholder="the cup on the left"
          maxLength={2000}
          description="Enter asks the models for a box, and Enter again accepts it. Shift Enter accepts and moves on."
          value={text}
          onChange={label.write}
        />
      </div>
      <div className="row wrap" onClickCapture={ignoreDoubleClick}>
        <Button type="submit" variant="primary" icon={canAccept ? Check : ScanSearch} isDisabled={isBlocked}>
          {canAccept ? 'Accept' : 'Propose a box'}
        </Button>
        {canAccept ? (
          <Button icon={SkipForward} isDisabled={isBlocked} onPress={() => submit(true)}>
            And next <kbd aria-hidden>N</kbd>
          </Button>
        ) : (
          <Button isDisabled={isBlocked} onPress={() => accept({ truth: [], origin: 'drawn' }, false)}>
            It means no object
          </Button>
        )}
        {canAccept && placed.origin === 'drawn' && (
          <Button variant="quiet" isDisabled={isBlocked} onPress={propose}>
            Propose again
          </Button>
        )}
        {placed && <OriginBadge origin={placed.origin} />}
        {placed && isSameTruth(placed.truth, proposal?.data?.prediction ?? null) && (
          <ConfidenceBadge confidence={proposal?.data?.confidence} />
        )}
      </div>
      <AmbiguityHint ambiguity={ambiguity} />
      {placed && isOutdated && (
        <Notice
          tone="warning"
          action={
            <Button size="small" onPress={label.keepBox}>
              Keep the box
            </Button>
          }
        >
          This box was made for “{placed.forWords}”. Enter proposes one for the new words.
        </Notice>
      )}
      {isWaiting ? (
        <RunningJob kind="ground" step="Asking the models…" onStop={label.stop} />
      ) : (
        <ErrorNotice error={proposal?.error} />
      )}
      {inspection.result?.prediction.length === 0 && !placed && (
        <Notice tone="warning">{inspection.verdict?.sentence} Draw the box, or try other words.</Notice>
      )}
      <BoxFields {...editing} size={image.size} />
      <MaskFields masking={masking} onUndo={label.undo} />
      <Checkbox
        isSelected={sitting.carriesWords}
        onChange={sitting.onCarriesWords}
        description="Their boxes are proposed in advance, three images ahead. A paid model is paid for those too."
      >
        Use the same words on the next images
      </Checkbox>
      <Fold title="Models" note={methodOf(sitting.settings).title}>
        <ModelFields settings={sitting.settings} onChange={sitting.onSettings} />
      </Fold>
      <Warnings settings={sitting.settings} />
      <AdoptList inspection={inspection} onAdopt={(truth) => label.place(truth, 'model-proposed')} />
    </form>,
  )
}
