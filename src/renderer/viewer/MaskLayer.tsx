import { type CSSProperties, type ReactElement, useId, useMemo } from 'react'
import { messageOf } from '../../core/errors.ts'
import type { Size } from '../../core/geometry/box.ts'
import { maskPath } from '../../core/geometry/contour.ts'
import type { Segmentation } from '../../core/sample.ts'
import type { BoxKind, StyledBox } from './BoxMark.tsx'

export interface StyledMask {
  segmentation: Segmentation
  kind: BoxKind
  /** In place of its kind's. */
  colour?: string | undefined
}

interface Frame {
  size: Size
  /** The most cells to a side. */
  detail: number
}

export function masksIn(boxes: readonly StyledBox[]): StyledMask[] {
  return boxes.flatMap(({ mask, kind, colour }) => (mask ? { segmentation: mask, kind, colour } : []))
}

export function MaskLayers({ masks, ...frame }: Frame & { masks: readonly StyledMask[] }): ReactElement[] {
  // biome-ignore lint/suspicious/noArrayIndexKey: masks have no identity
  return masks.map((mask, index) => <MaskLayer key={index} {...mask} {...frame} />)
}

/** The truth is a wash and an answer is hatched, so that they differ by more than colour. Both have an outline. */
function MaskLayer({ segmentation, kind, colour, size: { width, height }, detail }: StyledMask & Frame): ReactElement {
  const hatching = useId()
  const { path, fault } = useMemo(() => {
    try {
      return { path: maskPath(segmentation, { width, height }, detail) }
    } catch (error) {
      return { fault: messageOf(error) }
    }
  }, [segmentation, width, height, detail])
  if (fault) return <span className="mask-fault">{fault}</span>
  const stripe = (1.5 * Math.max(width, height)) / Math.sqrt(8 * detail)
  return (
    <svg
      className="mask-layer"
      data-kind={kind}
      style={{ '--box': colour } as CSSProperties}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <pattern
        id={hatching}
        width={stripe}
        height={stripe}
        patternUnits="userSpaceOnUse"
        patternTransform={`rotate(${kind === 'alternative' ? -45 : 45})`}
      >
        <rect width={stripe / 3} height={stripe} />
      </pattern>
      <path d={path} fill={kind === 'truth' ? undefined : `url(#${hatching})`} />
    </svg>
  )
}
