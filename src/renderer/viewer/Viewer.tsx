import { Maximize, Minus, Plus } from 'lucide-react'
import { type PointerEvent, type ReactElement, useRef, useState } from 'react'
import type { Size } from '../../core/geometry/box.ts'
import { pickBox } from '../../core/geometry/hit-test.ts'
import { extentOf, MAX_ZOOM, type Point, toImage } from '../../core/geometry/viewport.ts'
import { IconButton, useShortcuts } from '../ui/index.ts'
import { ARROWS, BoxEditor, type Editing } from './BoxEditor.tsx'
import { BoxMark, type Mark } from './BoxMark.tsx'
import { Labels } from './Labels.tsx'
import { MaskLayers, masksIn, type StyledMask } from './MaskLayer.tsx'
import { MissingImage } from './Overlay.tsx'
import { type CameraState, pointIn, useCamera } from './use-camera.ts'
import './viewer.css'

interface Props {
  /** Null when the image is missing. */
  src: string | null
  size: Size | null
  alt: string
  camera: CameraState
  marks: readonly Mark[]
  masks?: readonly StyledMask[]
  onHover?(id: number | null): void
  onPick?(id: number): void
  editing?: Editing | undefined
}

const ZOOM_STEP = 1.5
const MASK_DETAIL = 1024
/** These three are in pixels of the screen. */
const PAN_STEP = 80
const REACH = 4
const LONGEST_CLICK = 4

/** An image with zoom and pan, under boxes and masks. */
export function Viewer(props: Props): ReactElement {
  const { src, alt, camera, marks, masks = [], onHover, onPick, editing } = props
  const screen = useRef<HTMLDivElement>(null)
  const press = useRef<{ first: Point; last: Point } | null>(null)
  const [failed, setFailed] = useState<string | null>(null)
  const [natural, setNatural] = useState<Size | null>(null)
  const [hovered, setHovered] = useState<number | null>(null)
  const size = props.size ?? natural ?? extentOf(marks.map(({ box }) => box))
  const { viewport, zoom, zoomBy, panBy, fit } = useCamera(screen, size, camera)

  useShortcuts('Image', [
    { keys: ['+', '='], display: '+', label: 'Zoom in', run: () => zoomBy(ZOOM_STEP) },
    { keys: '-', label: 'Zoom out', run: () => zoomBy(1 / ZOOM_STEP) },
    { keys: 'f', label: 'Fit the image', run: fit },
    {
      keys: Object.keys(ARROWS).map((key) => `Shift+${key}`),
      display: 'Shift and arrows',
      label: 'Pan',
      run(key) {
        const arrow = ARROWS[key.replace('Shift+', '')]
        if (arrow) panBy(-arrow.x * PAN_STEP, -arrow.y * PAN_STEP)
      },
    },
  ])

  function idAt(at: Point): number | null {
    const answering = marks.filter(({ id }) => id !== undefined)
    return pickBox(answering, toImage(at, viewport), REACH / viewport.scale)?.id ?? null
  }

  function hover(id: number | null): void {
    if (id === hovered) return
    setHovered(id)
    onHover?.(id)
  }

  function onPointerDown(event: PointerEvent): void {
    if (event.button > 1) return
    const at = pointIn(event.currentTarget, event)
    press.current = { first: at, last: at }
    event.currentTarget.setPointerCapture(event.pointerId)
  }

  function onPointerMove(event: PointerEvent): void {
    const at = pointIn(event.currentTarget, event)
    if (press.current) {
      panBy(at.x - press.current.last.x, at.y - press.current.last.y)
      press.current.last = at
    } else hover(editing ? null : idAt(at))
  }

  function onPointerUp(): void {
    if (!press.current) return
    const { first, last } = press.current
    press.current = null
    const id = Math.hypot(last.x - first.x, last.y - first.y) < LONGEST_CLICK ? idAt(last) : null
    if (id !== null) onPick?.(id)
  }

  const edited = editing?.mask ? [{ segmentation: editing.mask, kind: 'truth' as const }] : []
  const { x: left, y: top, scale } = viewport
  return (
    <div className="viewer">
      <div
        ref={screen}
        className="viewer-screen"
        data-cursor={zoom > 1 ? 'pan' : hovered === null ? undefined : 'pick'}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerCancel={() => {
          press.current = null
        }}
        onPointerLeave={() => hover(null)}
      >
        <div className="viewer-frame" style={{ left, top, width: size.width * scale, height: size.height * scale }}>
          <div className="viewer-layers">
            {src && src !== failed ? (
              <img
                src={src}
                alt={alt}
                draggable={false}
                onError={() => setFailed(src)}
                onLoad={({ currentTarget: image }) => {
                  if (!props.size) setNatural({ width: image.naturalWidth, height: image.naturalHeight })
                }}
              />
            ) : (
              <MissingImage />
            )}
            <MaskLayers masks={[...edited, ...masks, ...masksIn(marks)]} size={size} detail={MASK_DETAIL} />
            {marks.map((mark, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: marks have no state
              <BoxMark key={index} {...mark} label={undefined} size={size} />
            ))}
            <Labels marks={marks} size={size} scale={scale} />
          </div>
          {editing && <BoxEditor {...editing} size={size} scale={scale} />}
        </div>
      </div>
      <div className="viewer-zoom">
        <IconButton
          size="small"
          icon={Plus}
          label="Zoom in"
          isDisabled={zoom >= MAX_ZOOM}
          onPress={() => zoomBy(ZOOM_STEP)}
        />
        <IconButton
          size="small"
          icon={Minus}
          label="Zoom out"
          isDisabled={zoom <= 1}
          onPress={() => zoomBy(1 / ZOOM_STEP)}
        />
        <IconButton size="small" icon={Maximize} label="Fit the image" isDisabled={zoom <= 1} onPress={fit} />
      </div>
    </div>
  )
}
