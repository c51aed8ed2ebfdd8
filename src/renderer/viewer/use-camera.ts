import {
  type Dispatch,
  type RefObject,
  type SetStateAction,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useState,
} from 'react'
import type { Size } from '../../core/geometry/box.ts'
import { type Camera, FITTED, moveCamera, type Point, type Viewport, viewportOf } from '../../core/geometry/viewport.ts'

/** Held by the page, so that two viewers can move together. */
export type CameraState = [Camera, Dispatch<SetStateAction<Camera>>]

interface CameraControls {
  viewport: Viewport
  /** 1 when the whole image fits. */
  zoom: number
  zoomBy(factor: number): void
  /** In pixels of the screen. */
  panBy(x: number, y: number): void
  fit(): void
}

export function pointIn(element: Element, event: { clientX: number; clientY: number }): Point {
  const { left, top } = element.getBoundingClientRect()
  return { x: event.clientX - left, y: event.clientY - top }
}

/** Zoom and pan of an image inside the element. The wheel, or a pinch on a touchpad, zooms at the pointer. */
export function useCamera(screenRef: RefObject<HTMLElement | null>, image: Size, state: CameraState): CameraControls {
  const [camera, setCamera] = state
  const [screen, setScreen] = useState<Size>({ width: 1, height: 1 })
  const move = (factor: number, from: Point, to: Point): void =>
    setCamera((current) => moveCamera(current, image, screen, factor, from, to))

  useLayoutEffect(() => {
    const element = screenRef.current
    if (!element) return
    const measure = (): void => setScreen({ width: element.clientWidth || 1, height: element.clientHeight || 1 })
    const observer = new ResizeObserver(measure)
    observer.observe(element)
    measure()
    return () => observer.disconnect()
  }, [screenRef])

  const onWheel = useEffectEvent((event: WheelEvent): void => {
    event.preventDefault()
    const at = pointIn(event.currentTarget as Element, event)
    move(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), at, at)
  })
  useEffect(() => {
    const element = screenRef.current
    const listener = (event: WheelEvent): void => onWheel(event)
    // React's own wheel listener is passive, and could not keep a pinch from zooming the page.
    element?.addEventListener('wheel', listener, { passive: false })
    return () => element?.removeEventListener('wheel', listener)
  }, [screenRef])

  const middle = { x: screen.width / 2, y: screen.height / 2 }
  return {
    viewport: viewportOf(camera, image, screen),
    zoom: camera.zoom,
    zoomBy: (factor) => move(factor, middle, middle),
    panBy: (x, y) => move(1, middle, { x: middle.x + x, y: middle.y + y }),
    fit: () => setCamera(FITTED),
  }
}
