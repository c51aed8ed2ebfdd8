import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Box, fromXyxy, type Size, toXyxy } from '../../../core/geometry/box.ts'
import { cornerFaults, spanBox } from '../../../core/geometry/edit-box.ts'
import { extentOf } from '../../../core/geometry/viewport.ts'
import { Button, IconButton, NumberField, useKeysAfter } from '../../ui/index.ts'
import { type Editing, focusBox } from '../../viewer/BoxEditor.tsx'

const CORNERS = ['x1', 'y1', 'x2', 'y2'] as const

/** The boxes being edited, as numbers. */
export function BoxFields({ boxes, onChange, size }: Editing & { size: Size | null }): ReactNode {
  const keysAfter = useKeysAfter()
  const frame = size ?? extentOf(boxes)

  function add(): void {
    const at = (share: number): { x: number; y: number } => ({
      x: Math.round(frame.width * share),
      y: Math.round(frame.height * share),
    })
    onChange([...boxes, spanBox(at(1 / 3), at(2 / 3), frame)])
    keysAfter(focusBox())
  }

  return (
    <>
      {boxes.map((box, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a box keeps its place in the list as it moves
        <fieldset key={index} className="box-fields" aria-label={`Corners of box ${index + 1}`}>
          <Corners box={box} size={size} onChange={(typed) => onChange(boxes.with(index, typed))} />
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
        <span className="muted small">Or {boxes.length > 0 && 'Shift-'}drag on the image.</span>
      </div>
    </>
  )
}

/** Typed one by one, new corners pass the old ones. They wait here until the four make a box. */
function Corners({ box, size, onChange }: { box: Box; size: Size | null; onChange(box: Box): void }): ReactNode {
  const [waiting, setWaiting] = useState<{ over: string; corners: Box } | null>(null)
  const over = JSON.stringify(box)
  const shown = waiting?.over === over ? waiting.corners : box

  function setCorner(corner: (typeof CORNERS)[number], value: number | undefined): void {
    if (value === undefined) return
    // Its corners alone, since a target's polygon belongs to the box as it was.
    const corners = { ...fromXyxy(toXyxy(shown)), [corner]: value }
    const isBox = Object.keys(cornerFaults(corners, size)).length === 0
    setWaiting(isBox ? null : { over, corners })
    if (isBox) onChange(corners)
  }

  return CORNERS.map((corner) => (
    <NumberField
      key={corner}
      label={corner}
      waitsForEnd
      value={Number(shown[corner].toFixed(2))}
      error={shown === box ? null : cornerFaults(shown, size)[corner]}
      onChange={(value) => setCorner(corner, value)}
    />
  ))
}
