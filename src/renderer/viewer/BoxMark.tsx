import type { CSSProperties, ReactElement } from 'react'
import { type Box, clip, type Size } from '../../core/geometry/box.ts'
import './boxes.css'

/** Each kind has its own line style as well as its own colour. `source` is a label that a correction replaced. */
export type BoxKind = 'truth' | 'prediction' | 'candidate' | 'dropped' | 'source' | 'alternative' | 'other-object'

export interface StyledBox {
  box: Box
  kind: BoxKind
  label?: string | undefined
}

export function styledBoxes(boxes: readonly Box[] | null | undefined, kind: BoxKind, label?: string): StyledBox[] {
  return (boxes ?? []).map((box) => ({ box, kind, label }))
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
  /** `spotlit` also darkens the rest of the picture. */
  emphasis?: 'lit' | 'spotlit' | 'dimmed' | undefined
  /** Follows the label. */
  detail?: string | undefined
}

export function BoxMark({ box, kind, label, size, emphasis }: Mark & { size: Size }): ReactElement {
  return (
    <span
      className="box-mark"
      data-kind={kind}
      data-emphasis={emphasis}
      data-point={box.isPoint}
      style={placement(box, size)}
    >
      {label && <span className="box-label">{label}</span>}
    </span>
  )
}

/** A sample of a kind's line, for legends. */
export function BoxSwatch({ kind }: { kind: BoxKind }): ReactElement {
  return <span className="box-swatch" data-kind={kind} aria-hidden />
}
