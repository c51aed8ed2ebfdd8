import type { CSSProperties, ReactElement } from 'react'
import { overlayColourOfRun } from '../../core/colours.ts'
import { type Box, clip, type Size } from '../../core/geometry/box.ts'
import type { Segmentation } from '../../core/sample.ts'
import type { AnswerMasks } from '../../core/scoring/masks.ts'
import './boxes.css'

/** Each kind has its own line style as well as its own colour. `source` is a label that a correction replaced, and a `part` is filled. */
export type BoxKind =
  'truth' | 'prediction' | 'candidate' | 'dropped' | 'source' | 'alternative' | 'other-object' | 'rival' | 'part'

export interface StyledBox {
  box: Box
  kind: BoxKind
  label?: string | undefined
  /** In place of its kind's. */
  colour?: string
  /** Drawn under the boxes, in the same colour. */
  mask?: Segmentation | null | undefined
}

/** One mask of several targets goes with the first box. */
export function withMasks(boxes: readonly StyledBox[], masks: readonly (Segmentation | null)[] = []): StyledBox[] {
  return boxes.map((box, at) => ({ ...box, mask: masks[at] }))
}

export function styledBoxes(boxes: readonly Box[] | null | undefined, kind: BoxKind, label?: string): StyledBox[] {
  return (boxes ?? []).map((box) => ({ box, kind, label }))
}

/** A run's answer in its colour. Beside another run's, the second place has a line style of its own too. */
export function answerMarks(
  answer: { prediction: readonly Box[]; masks?: AnswerMasks | undefined } | null | undefined,
  runId: number,
  place = 0,
  label?: string,
): StyledBox[] {
  const colour = overlayColourOfRun(runId)
  const boxes = styledBoxes(answer?.prediction, place === 1 ? 'alternative' : 'prediction', label)
  return withMasks(boxes, answer?.masks?.drawn).map((box) => ({ ...box, colour }))
}

export function placement(box: Box, size: Size): CSSProperties {
  const { x1, y1, x2, y2 } = clip(box, size)
  const across = (pixels: number): string => `${(100 * pixels) / size.width}%`
  const down = (pixels: number): string => `${(100 * pixels) / size.height}%`
  return { left: across(x1), top: down(y1), width: across(Math.max(0, x2 - x1)), height: down(Math.max(0, y2 - y1)) }
}

export interface Mark extends StyledBox {
  /** Only a mark with an id answers the pointer. */
  id?: number | undefined
  /** `spotlit` also darkens the rest of the image. */
  emphasis?: 'lit' | 'spotlit' | 'dimmed' | undefined
  /** Of a `part`. */
  fill?: string | undefined
  /** Follows the label. */
  detail?: string | undefined
}

export function BoxMark({ box, kind, label, colour, fill, size, emphasis }: Mark & { size: Size }): ReactElement {
  return (
    <span
      className="box-mark"
      data-kind={kind}
      data-emphasis={emphasis}
      data-point={box.isPoint}
      style={{ ...placement(box, size), '--box': colour, background: fill } as CSSProperties}
    >
      {label && <span className="box-label">{label}</span>}
    </span>
  )
}

/** A sample of a kind's line, for legends. */
export function BoxSwatch({ kind, runId }: { kind: BoxKind; runId?: number | undefined }): ReactElement {
  const style = { '--box': runId && overlayColourOfRun(runId) } as CSSProperties
  return <span className="box-swatch" data-kind={kind} style={style} aria-hidden />
}
