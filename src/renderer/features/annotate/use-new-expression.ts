import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { FolderImage, LabelMask, Origin } from '../../../contract/annotate.ts'
import type { MaskRequest } from '../../../contract/masks.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import type { Box } from '../../../core/geometry/box.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { newSourceId } from '../../../core/sample.ts'
import { orpc } from '../../api.ts'
import { useKept } from '../../ui/index.ts'
import { useEdits } from '../edits/Edits.tsx'
import { proposalOptions, type Task } from './proposals.ts'
import { useDraftSteps } from './use-draft-steps.ts'
import { labelEdit } from './use-label.ts'
import { type Masking, useMasking, useMasksOn } from './use-masking.ts'

interface Placed {
  truth: Box[]
  origin: Origin
  /** The words that the model was given, where the box started as its proposal. */
  forWords?: string | undefined
  /** Set once clicks have changed it. Until then it is SAM's for the boxes. */
  mask?: LabelMask | null | undefined
  /** Of the boxes before the last change, whose other parts stay. */
  earlier?: MaskRequest['earlier']
}

interface Draft {
  text: string
  placed?: Placed | undefined
}

export interface NewLabel {
  text: string
  write(text: string): void
  /** Undefined with no box yet. */
  placed: Placed | undefined
  /** The box was made for other words than those now written. */
  isOutdated: boolean
  place(truth: Box[], origin: Origin): void
  keepBox(): void
  masking: Masking
  /** Of the last change to the box or its mask. */
  undo: (() => void) | undefined
  /** Null until one is asked for the words now written. */
  proposal: UseQueryResult<Trace> | null
  propose(): void
  stop(): void
  save(placed: Placed): void
}

/** The expression being written on an image. It is kept, through a reload too, until it is saved. */
export function useNewExpression(image: FolderImage, task: Task | undefined, settings: PinnedSettings): NewLabel {
  const edits = useEdits()
  const [kept, keep] = useKept<Draft>(`expression ${image.id} ${task?.sampleId}`, localStorage)
  const draft = kept ?? { text: task?.words ?? '' }
  const words = draft.text.trim()
  const [asked, ask] = useState<string | null | undefined>()
  const isAsked = words !== '' && words === (asked === undefined ? task?.words : asked)
  const query = useQuery(
    isAsked ? proposalOptions(image, words, settings) : { queryKey: ['no proposal'], enabled: false },
  )
  const proposed = isAsked ? query.data?.prediction : undefined
  const placed = draft.placed ?? (proposed && { truth: proposed, origin: 'model-proposed' as const, forWords: words })
  const steps = useDraftSteps(draft.placed, (next) => keep({ ...draft, placed: next }))
  const setPlaced = steps.take

  const boxes = placed?.truth ?? []
  const [wantsMask] = useMasksOn()
  const input = { imageId: image.id, boxes, clicks: [], earlier: placed?.earlier }
  const enabled = wantsMask && !image.isMissing && boxes.length > 0 && !placed?.mask
  const first = useQuery(orpc.masks.make.queryOptions({ input, enabled, staleTime: 'static' }))
  const mask = (wantsMask && (placed?.mask ?? first.data)) || null
  const masking = useMasking({ image, boxes, mask, onMask: (next) => setPlaced(placed && { ...placed, mask: next }) })

  return {
    text: draft.text,
    write: (text) => keep(text || draft.placed || task ? { ...draft, text } : null),
    placed: placed?.truth.length ? placed : undefined,
    isOutdated: placed?.forWords !== undefined && placed.forWords !== words,
    place: (truth, origin) =>
      setPlaced({ truth, origin, forWords: placed?.forWords && words, earlier: mask && { boxes, mask } }),
    masking,
    undo: steps.undo,
    keepBox: () => setPlaced(placed && { ...placed, forWords: words }),
    proposal: isAsked ? query : null,
    propose() {
      setPlaced(undefined)
      ask(words)
      if (isAsked && query.isError) void query.refetch()
    },
    stop: () => ask(null),
    save({ truth, origin }) {
      const sourceId = newSourceId()
      const label = { expression: words, truth, origin, ...(mask && truth === boxes && { mask }) }
      const sample = { ...label, imageId: image.id, sourceId, wantsMask }
      edits.save(
        task?.sampleId
          ? labelEdit({ id: task.sampleId, expression: words }, label, undefined, wantsMask)
          : { slot: `add ${sourceId}`, action: { kind: 'add', sample }, label: `Added “${words}” to ${image.name}` },
      )
      keep(null)
      steps.forget()
      ask(undefined)
    },
  }
}
