import { ImageOff } from 'lucide-react'
import { type CSSProperties, type ReactElement, useState } from 'react'
import type { Size } from '../../core/geometry/box.ts'
import { extentOf } from '../../core/geometry/viewport.ts'
import { BoxMark, type StyledBox } from './BoxMark.tsx'
import { MaskLayers, masksIn } from './MaskLayer.tsx'

const MASK_DETAIL = 192

interface Props {
  /** Null when the image is missing. */
  src: string | null
  /** Of the full image, in whose pixels the boxes are. Without it, `src` must not be a thumbnail. */
  size: Size | null
  boxes: readonly StyledBox[]
  alt?: string
}

/** A still image with boxes. It fits inside its parent, or takes the parent's width where that has no height. */
export function Overlay({ src, size, boxes, alt = '' }: Props): ReactElement {
  const [failed, setFailed] = useState<string | null>(null)
  const [natural, setNatural] = useState<Size | null>(null)
  const frame = size ?? natural ?? extentOf(boxes.map(({ box }) => box))
  return (
    <span className="overlay" style={{ '--ratio': frame.width / frame.height } as CSSProperties}>
      <span className="overlay-frame">
        {src && src !== failed ? (
          <img
            src={src}
            alt={alt}
            decoding="async"
            draggable={false}
            onError={() => setFailed(src)}
            onLoad={({ currentTarget: image }) => {
              if (!size) setNatural({ width: image.naturalWidth, height: image.naturalHeight })
            }}
          />
        ) : (
          <MissingImage />
        )}
        <MaskLayers masks={masksIn(boxes)} size={frame} detail={MASK_DETAIL} />
        {boxes.map((styled, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: marks have no state and no identity
          <BoxMark key={index} {...styled} size={frame} />
        ))}
      </span>
    </span>
  )
}

export function MissingImage(): ReactElement {
  return (
    <span className="missing-image">
      <ImageOff size={18} aria-hidden />
      No image
    </span>
  )
}
