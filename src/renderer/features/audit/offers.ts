import type { Origin } from '../../../contract/annotate.ts'
import type { AuditItem } from '../../../contract/audit.ts'
import { overlayColourOfRun } from '../../../core/colours.ts'
import { area, type Box, clip } from '../../../core/geometry/box.ts'
import { roundBox } from '../../../core/geometry/edit-box.ts'
import { letterOf } from '../compare/RunName.tsx'

/** Boxes that one key can take: a run's answer, or another labelled object. */
export interface Offer {
  /** Undefined once the keys have run out. */
  key: string | undefined
  text: string
  note: string
  shown: Box[]
  /** As a label. Empty for a point, which is no box. */
  boxes: Box[]
  origin: Origin
  colour: string | undefined
}

/** F fits the image. */
export const RUN_KEYS = ['a', 'b', 'c', 'd', 'e']
export const OBJECT_KEYS = ['6', '7', '8', '9', '0']

export function runOffers({ answers, size }: AuditItem, isBlind: boolean): Offer[] {
  return answers.map(({ runId, run, boxes, isRight }, place) => ({
    key: RUN_KEYS[place] && letterOf(place),
    text: run,
    note: isRight ? 'on the label' : boxes.length > 0 ? 'elsewhere' : 'no box',
    shown: boxes,
    boxes: boxes.map((box) => roundBox(size ? clip(box, size) : box)).filter((box) => area(box) > 0),
    origin: 'model-proposed',
    colour: isBlind ? undefined : overlayColourOfRun(runId),
  }))
}

export function objectOffers({ objects }: AuditItem): Offer[] {
  return objects
    .filter(({ isOwn, box }) => !isOwn && area(box) > 0)
    .map(({ box, expressions }, place) => ({
      key: OBJECT_KEYS[place],
      text: expressions.join(' · '),
      note: '',
      shown: [box],
      boxes: [box],
      origin: 'drawn',
      colour: undefined,
    }))
}
