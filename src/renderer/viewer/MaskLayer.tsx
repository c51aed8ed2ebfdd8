import { type ReactElement, useEffect, useRef, useState } from 'react'
import { messageOf } from '../../core/errors.ts'
import type { Size } from '../../core/geometry/box.ts'
import { type Mask, toMask } from '../../core/geometry/mask.ts'
import type { Segmentation } from '../../core/sample.ts'

export interface StyledMask {
  segmentation: Segmentation
  kind: 'truth' | 'prediction'
}

/** The truth is a wash and a prediction is hatched, so that they differ by more than colour. Both have an outline. */
function opacities({ data, width, height }: Mask, kind: StyledMask['kind']): ImageData {
  const image = new ImageData(width, height)
  const stripe = Math.ceil(Math.max(width, height) / 200)
  for (let at = 0; at < data.length; at++) {
    if (!data[at]) continue
    const isEdge = !(data[at - 1] && data[at + 1] && data[at - width] && data[at + width])
    const isHatched = Math.floor(((at % width) + Math.floor(at / width)) / stripe) % 3 === 0
    image.data[at * 4 + 3] = isEdge ? 255 : kind === 'truth' ? 80 : isHatched ? 170 : 0
  }
  return image
}

export function MaskLayer({ segmentation, kind, size: { width, height } }: StyledMask & { size: Size }): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null)
  const [fault, setFault] = useState<string | null>(null)
  useEffect(() => {
    const pen = canvas.current?.getContext('2d')
    if (!pen) return
    try {
      const mask = toMask(segmentation, { width, height })
      Object.assign(pen.canvas, { width: mask.width, height: mask.height })
      pen.putImageData(opacities(mask, kind), 0, 0)
      pen.globalCompositeOperation = 'source-in'
      pen.fillStyle = getComputedStyle(pen.canvas).color
      pen.fillRect(0, 0, mask.width, mask.height)
    } catch (error) {
      setFault(messageOf(error))
    }
  }, [segmentation, kind, width, height])
  if (fault) return <p className="mask-fault">{fault}</p>
  return <canvas ref={canvas} className="mask-layer" data-kind={kind} />
}
