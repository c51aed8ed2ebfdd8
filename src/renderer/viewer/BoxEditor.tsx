import { Minus, Plus } from 'lucide-react'
import { type KeyboardEvent, type MouseEvent, type PointerEvent, type ReactElement, useRef, useState } from 'react'
import { type Box, type Size, toXyxy } from '../../core/geometry/box.ts'
import { dragBox, type Grip, HANDLES, roundBox, spanBox } from '../../core/geometry/edit-box.ts'
import type { Click } from '../../core/geometry/mask.ts'
import type { Point } from '../../core/geometry/viewport.ts'
import type { Segmentation } from '../../core/sample.ts'
import { focusSoon } from '../ui/index.ts'
import { placement } from './BoxMark.tsx'
import { pointIn } from './use-camera.ts'

export interface Editing {
  boxes: readonly Box[]
  /** Called once for each gesture, when it ends. */
  onChange(boxes: Box[]): void
  /** For Enter on a box. */
  onAccept?(movesOn: boolean): void
  /** The boxes' mask, and the clicks that made it. */
  mask?: Segmentation | undefined
  clicks?: readonly Click[]
  /** For a press that does not move. The right button, or Alt, says that the pixel is outside. */
  onClick?(click: Click): void
}

interface Props extends Editing {
  size: Size
  /** Pixels of the screen for one of the image. */
  scale: number
}

interface Drag {
  from: Point
  boxesAt(to: Point): Box[]
}

export const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}

/** In pixels of the screen. A click, or a slip of the hand, must not replace a label. */
const SHORTEST_DRAG = 4
const KEY_STEPS_ACROSS = 100

/** Gives the keys to the last box, once the editor has drawn it. */
export function focusBox(): Promise<void> {
  return focusSoon('.box-editor > :last-child')
}

export function BoxEditor({ boxes, onChange, onAccept, clicks = [], onClick, size, scale }: Props): ReactElement {
  const layer = useRef<HTMLDivElement>(null)
  const drag = useRef<Drag | null>(null)
  const [draft, setDraft] = useState<Box[] | null>(null)
  const shown = draft ?? boxes

  function pixelAt(event: MouseEvent): Point {
    const { x, y } = pointIn(layer.current as Element, event)
    return { x: x / scale, y: y / scale }
  }

  function begin(event: PointerEvent, held?: { index: number; box: Box; grip: Grip }): void {
    if (event.button !== 0) return
    event.stopPropagation()
    layer.current?.setPointerCapture(event.pointerId)
    const from = pixelAt(event)
    const kept = event.shiftKey || boxes.length > 1 ? boxes : []
    const boxesAt =
      held && !event.shiftKey
        ? (to: Point): Box[] =>
            boxes.with(held.index, dragBox(held.box, held.grip, { x: to.x - from.x, y: to.y - from.y }, size))
        : (to: Point): Box[] => [...kept, spanBox(from, to, size)]
    drag.current = { from, boxesAt }
  }

  function follow(event: PointerEvent): void {
    if (!drag.current) return
    const { from, boxesAt } = drag.current
    const to = pixelAt(event)
    if (draft || Math.hypot(to.x - from.x, to.y - from.y) * scale >= SHORTEST_DRAG) setDraft(boxesAt(to))
  }

  function finish(keep: boolean): void {
    if (draft && keep) onChange(draft.map((box) => (boxes.includes(box) ? box : roundBox(box))))
    drag.current = null
    setDraft(null)
  }

  function release(event: PointerEvent): void {
    if (drag.current && !draft) onClick?.({ ...drag.current.from, isInside: !event.altKey })
    finish(true)
  }

  function onContextMenu(event: MouseEvent): void {
    if (!onClick) return
    event.preventDefault()
    drag.current = null
    onClick({ ...pixelAt(event), isInside: false })
  }

  function onKeyDown(event: KeyboardEvent, box: Box, index: number): void {
    const arrow = ARROWS[event.key]
    if (arrow) {
      const step = event.altKey ? 1 : Math.ceil(Math.max(size.width, size.height) / KEY_STEPS_ACROSS)
      const by = { x: arrow.x * step, y: arrow.y * step }
      setDraft(shown.with(index, dragBox(box, event.shiftKey ? 'se' : 'move', by, size)))
    } else if (event.key === 'Delete' || event.key === 'Backspace') onChange(shown.toSpliced(index, 1))
    else if (event.key === 'Enter' && onAccept && !draft) onAccept(event.shiftKey)
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: a surface for the pointer, whose boxes take the keys
    <div
      ref={layer}
      className="box-editor"
      onPointerDown={begin}
      onPointerMove={follow}
      onPointerUp={release}
      onContextMenu={onContextMenu}
      data-clicks={onClick && ''}
      onPointerCancel={() => finish(false)}
    >
      {clicks.map(({ x, y, isInside }, index) => (
        <span
          // biome-ignore lint/suspicious/noArrayIndexKey: clicks have no identity
          key={index}
          className="mask-click"
          data-inside={isInside}
          style={{ left: x * scale, top: y * scale }}
        >
          {isInside ? <Plus aria-label="Inside" /> : <Minus aria-label="Outside" />}
        </span>
      ))}
      {shown.map((box, index) => (
        <button
          // biome-ignore lint/suspicious/noArrayIndexKey: a box keeps its place in the list, and so the focus, as it moves
          key={index}
          type="button"
          className="box-mark"
          data-kind="truth"
          data-arrow-keys
          style={placement(box, size)}
          aria-label={`Box ${index + 1} at ${toXyxy(box).map(Math.round).join(', ')}`}
          aria-description="Arrows move it, Shift and arrows resize it, Delete removes it."
          onPointerDown={(event) => begin(event, { index, box, grip: 'move' })}
          onKeyDown={(event) => onKeyDown(event, box, index)}
          onKeyUp={({ key }) => key in ARROWS && finish(true)}
          onBlur={() => !drag.current && finish(true)}
        >
          {HANDLES.map((grip) => (
            <span
              key={grip}
              className="box-handle"
              data-grip={grip}
              onPointerDown={(event) => begin(event, { index, box, grip })}
            />
          ))}
        </button>
      ))}
    </div>
  )
}
