import { type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import type { LabelMask } from '../../../contract/annotate.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { Image } from '../../../contract/traces.ts'
import { type Box, holdsPoint } from '../../../core/geometry/box.ts'
import type { Click } from '../../../core/geometry/mask.ts'
import { api, orpc } from '../../api.ts'
import { explained, useKept, useKeysAfter, useToast } from '../../ui/index.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import { useVisibleFilter } from '../review/use-reviewer.ts'

const IMAGES_AHEAD = 3
/** An image has several samples. */
const SAMPLES_AHEAD = 12
/** An edit refreshes every query, and these have nothing new to say. Leaving gives them up. */
const ONCE = { staleTime: 'static', gcTime: 0 } as const

/** Whether boxes get masks: one choice for Annotate and Label, kept with the workspace. */
export function useMasksOn(): [boolean, (isOn: boolean) => void] {
  const [isOn, setOn] = useKept<boolean>('makes masks', localStorage)
  return [isOn ?? false, setOn]
}

export function useEncodingAhead(imageIds: readonly number[]): void {
  const [isOn] = useMasksOn()
  const input = { imageIds: [...new Set(imageIds)].slice(0, IMAGES_AHEAD) }
  useQuery(orpc.masks.encodeAhead.queryOptions({ input, enabled: isOn && imageIds.length > 0, ...ONCE }))
}

/** The images of the samples that follow this place in a filter. */
export function useEncodingAfter(position: number | null | undefined, filter: SampleFilter): void {
  const [isOn] = useMasksOn()
  const input = { filter: useVisibleFilter(filter), offset: position ?? 0, limit: SAMPLES_AHEAD }
  const enabled = isOn && position != null
  const cards = useQuery(orpc.browse.page.queryOptions({ input, enabled, ...ONCE })).data?.cards ?? []
  useEncodingAhead(cards.flatMap(({ imageId, hasImage }) => (hasImage && imageId !== cards[0]?.imageId ? imageId : [])))
}

interface Masked {
  /** Null while the editor is not on show. */
  image: Image | null
  boxes: readonly Box[]
  mask: LabelMask | null
  /** Each call is one step of undo. */
  onMask(mask: LabelMask | null): void
}

export interface Masking extends Pick<Masked, 'mask'> {
  isOn: boolean
  setOn(isOn: boolean): void
  /** SAM's reading of the image. Null while none is wanted. */
  reading: UseQueryResult | null
  hasBoxes: boolean
  /** Some click has no answer yet. */
  isBusy: boolean
  /** From the boxes alone. */
  remake(): void
  remove(): void
  editing: Pick<Editing, 'mask' | 'clicks' | 'onClick'>
}

const keyOf = (mask: LabelMask | null): string => JSON.stringify(mask?.segmentation)

export function useMasking(masked: Masked): Masking {
  const { image, boxes, mask, onMask } = masked
  const imageId = image && !image.isMissing && typeof image.id === 'number' ? image.id : null
  const [isOn, setOn] = useMasksOn()
  const [toast, keysAfter] = [useToast(), useKeysAfter()]
  const isActive = isOn && imageId !== null
  const reading = useQuery(
    orpc.masks.prepare.queryOptions({ input: { imageId: imageId ?? 0 }, enabled: isActive, ...ONCE }),
  )
  /** By the mask that they made, so that undo takes a click back with its mask. */
  const [clicksOf] = useState(() => new Map<string, Click[]>())
  const [waiting, setWaiting] = useState<Click[]>([])
  const latest = useRef(masked)
  latest.current = masked
  const turn = useRef<Promise<unknown>>(Promise.resolve())

  async function make(click: Click | null): Promise<void> {
    const from = latest.current
    if (imageId === null || from.boxes.length === 0) return
    const clicks = click ? [...(clicksOf.get(keyOf(from.mask)) ?? []), click] : []
    const earlier = click && from.mask && { boxes: [...from.boxes], mask: from.mask }
    const made = await api.masks.make({ imageId, boxes: [...from.boxes], clicks, earlier })
    if (JSON.stringify(latest.current.boxes) !== JSON.stringify(from.boxes)) return
    if (!made) throw new Error('That would leave no pixel in the mask, so nothing was changed.')
    clicksOf.set(keyOf(made), clicks)
    latest.current.onMask(made)
    // The next click may come before the next render.
    latest.current = { ...latest.current, mask: made }
  }

  /** Clicks take turns, and keys wait behind them, so that Enter accepts the mask that the last click gives. */
  function ask(click: Click | null): void {
    if (!reading.isSuccess) {
      toast('SAM has not read this image yet.')
      return
    }
    if (click) setWaiting((clicks) => [...clicks, click])
    turn.current = turn.current
      .then(() => make(click))
      .catch((error) => toast(explained(error), { tone: 'bad' }))
      .finally(() => setWaiting((clicks) => clicks.filter((other) => other !== click)))
    keysAfter(turn.current)
  }

  function onClick(click: Click): void {
    if (boxes.some((box) => holdsPoint(box, click))) ask(click)
    else if (mask && click.isInside) toast('A mask stays inside its box. To add this part, first drag the box over it.')
  }
  return {
    isOn,
    setOn,
    mask,
    reading: isActive ? reading : null,
    hasBoxes: boxes.length > 0,
    isBusy: waiting.length > 0,
    remake: () => ask(null),
    remove: () => onMask(null),
    editing: {
      mask: mask?.segmentation,
      ...(isActive && { clicks: [...(clicksOf.get(keyOf(mask)) ?? []), ...waiting], onClick }),
    },
  }
}
