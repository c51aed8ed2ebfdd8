import type { ReactNode } from 'react'
import type { Size } from '../../core/geometry/box.ts'
import { placeLabels } from '../../core/geometry/place-labels.ts'
import type { Point } from '../../core/geometry/viewport.ts'
import type { BoxKind, Mark } from './BoxMark.tsx'

const CORNERS: Partial<Record<BoxKind, Point>> = {
  truth: { x: 0, y: 1 },
  prediction: { x: 1, y: 0 },
  source: { x: 1, y: 1 },
  alternative: { x: 1, y: 1 },
}

/** Near enough to the label's font, without measuring it. */
function sizeOf(text: string): Size {
  return { width: Math.min(13 + 5.6 * text.length, 240), height: 16 }
}

/** The marks' labels, above all their lines and clear of each other. The top mark's label has first choice. */
export function Labels({ marks, size, scale }: { marks: readonly Mark[]; size: Size; scale: number }): ReactNode {
  const frame = { width: size.width * scale, height: size.height * scale }
  const labelled = marks.filter(({ label }) => label).reverse()
  const spots = placeLabels(
    labelled.map(({ box: { x1, y1, x2, y2 }, label = '', kind }) => ({
      box: { x1: x1 * scale, y1: y1 * scale, x2: x2 * scale, y2: y2 * scale },
      size: sizeOf(label),
      corner: CORNERS[kind] ?? { x: 0, y: 0 },
    })),
    frame,
  )
  const labels = spots.map(({ x1, y1, x2 }, index) => {
    const { kind, label, detail, emphasis, colour } = labelled[index] as Mark
    // A detail lengthens the label towards the middle, so that it stays in the image and moves no other.
    const side = x1 + x2 > frame.width ? { right: frame.width - x2 } : { left: x1 }
    return (
      <span
        // biome-ignore lint/suspicious/noArrayIndexKey: labels have no state
        key={index}
        className="box-label free-label"
        data-kind={kind}
        data-emphasis={emphasis}
        style={{ ...side, top: y1, minWidth: x2 - x1, background: colour }}
      >
        {label}
        {detail && ` · ${detail}`}
      </span>
    )
  })
  return labels.reverse()
}
