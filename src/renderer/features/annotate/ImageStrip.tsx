import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'
import type { FolderImage } from '../../../contract/annotate.ts'
import { Overlay } from '../../viewer/Overlay.tsx'
import { imageUrl } from '../trace/image-url.ts'

const ITEM_HEIGHT = 104

interface Props {
  images: readonly FolderImage[]
  current: number
  onChoose(index: number): void
}

export function ImageStrip({ images, current, onChoose }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const rows = useVirtualizer({
    count: images.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ITEM_HEIGHT,
    paddingStart: 4,
  })
  useEffect(() => rows.scrollToIndex(current), [rows, current])
  return (
    <nav ref={scroller} className="image-strip" aria-label="Images">
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const image = images[index] as FolderImage
          return (
            <button
              key={image.id}
              type="button"
              className="strip-item"
              style={{ top: start, height: ITEM_HEIGHT }}
              aria-current={index === current}
              tabIndex={index === current ? 0 : -1}
              onClick={() => onChoose(index)}
            >
              <Overlay src={imageUrl(image, 256)} size={image.size} boxes={[]} />
              <span className="truncate">{image.name}</span>
              {image.expressions > 0 && (
                <span className="strip-count">
                  {image.expressions}
                  <span className="visually-hidden"> written</span>
                </span>
              )}
            </button>
          )
        })}
      </div>
    </nav>
  )
}
