import { Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Box, Size } from '../../../core/geometry/box.ts'
import { spanBox } from '../../../core/geometry/edit-box.ts'
import { extentOf } from '../../../core/geometry/viewport.ts'
import { Button, IconButton, NumberField } from '../../ui/index.ts'
import { type Editing, focusBox } from '../../viewer/BoxEditor.tsx'

const CORNERS = ['x1', 'y1', 'x2', 'y2'] as const

/** The boxes being edited, as numbers. */
export function BoxFields({ boxes, onChange, size }: Editing & { size: Size | null }): ReactNode {
  const frame = size ?? extentOf(boxes)

  function add(): void {
    const at = (share: number): { x: number; y: number } => ({
      x: Math.round(frame.width * share),
      y: Math.round(frame.height * share),
    })
    onChange([...boxes, spanBox(at(1 / 3), at(2 / 3), frame)])
    focusBox()
  }

  function setCorner(index: number, box: Box, corner: (typeof CORNERS)[number], value: number): void {
    // A field rounds what it shows, and reports that as a change when it loses the focus.
    if (Number.isNaN(value) || Math.abs(value - box[corner]) < 0.01) return
    const { x1, y1, x2, y2 }: Box = { ...box, [corner]: value }
    onChange(boxes.with(index, spanBox({ x: x1, y: y1 }, { x: x2, y: y2 }, frame)))
  }

  return (
    <>
      {boxes.map((box, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a box keeps its place in the list as it moves
        <fieldset key={index} className="box-fields" aria-label={`Corners of box ${index + 1}`}>
          {CORNERS.map((corner) => (
            <NumberField
              key={corner}
              label={corner}
              formatOptions={{ maximumFractionDigits: 2, useGrouping: false }}
              value={box[corner]}
              onChange={(value) => setCorner(index, box, corner, value)}
            />
          ))}
          <IconButton
            icon={Trash2}
            label={`Remove box ${index + 1}`}
            onPress={() => onChange(boxes.toSpliced(index, 1))}
          />
        </fieldset>
      ))}
      <div className="row">
        <Button size="small" icon={Plus} onPress={add}>
          Add a box
        </Button>
        <span className="muted small">Or {boxes.length > 0 && 'Shift-'}drag on the picture.</span>
      </div>
    </>
  )
}
