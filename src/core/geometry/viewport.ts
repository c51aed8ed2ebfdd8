import type { Box, Size } from './box.ts'

export interface Point {
  x: number
  y: number
}

/** Where an image lies on screen: a pixel at `p` shows at `p * scale + (x, y)`. */
export interface Viewport extends Point {
  scale: number
}

/** What the user chose, apart from the window's size: the zoom over "fit", and the middle of the view in fractions. */
export interface Camera {
  zoom: number
  centre: Point
}

export const FITTED: Camera = { zoom: 1, centre: { x: 0.5, y: 0.5 } }
export const MAX_ZOOM = 32

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high)
}

/** A frame for boxes whose image has no known size. */
export function extentOf(boxes: readonly Box[]): Size {
  return {
    width: boxes.reduce((widest, { x2 }) => Math.max(widest, x2), 640),
    height: boxes.reduce((tallest, { y2 }) => Math.max(tallest, y2), 480),
  }
}

/** A side shorter than the screen is centred; a longer one leaves no gap. */
export function viewportOf({ zoom, centre }: Camera, image: Size, screen: Size): Viewport {
  const scale = zoom * Math.min(screen.width / image.width, screen.height / image.height)
  const offset = (middle: number, length: number, room: number): number =>
    length <= room ? (room - length) / 2 : clamp(room / 2 - middle * length, room - length, 0)
  return {
    scale,
    x: offset(centre.x, image.width * scale, screen.width),
    y: offset(centre.y, image.height * scale, screen.height),
  }
}

export function toImage({ x, y }: Point, viewport: Viewport): Point {
  return { x: (x - viewport.x) / viewport.scale, y: (y - viewport.y) / viewport.scale }
}

/** Zooms by `factor`, and brings the pixel that showed at `from` to `to`. Equal points zoom in place; a factor of 1 pans. */
export function moveCamera(camera: Camera, image: Size, screen: Size, factor: number, from: Point, to: Point): Camera {
  const before = viewportOf(camera, image, screen)
  const pixel = toImage(from, before)
  const zoom = clamp(camera.zoom * factor, 1, MAX_ZOOM)
  const scale = (before.scale * zoom) / camera.zoom
  return {
    zoom,
    centre: {
      x: (pixel.x + (screen.width / 2 - to.x) / scale) / image.width,
      y: (pixel.y + (screen.height / 2 - to.y) / scale) / image.height,
    },
  }
}
