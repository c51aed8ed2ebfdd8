import { useVirtualizer } from '@tanstack/react-virtual'
import { type ReactNode, useEffect, useRef } from 'react'
import type { FolderPicture } from '../../../contract/annotate.ts'
import { Overlay } from '../../viewer/Overlay.tsx'
import { pictureUrl } from '../trace/picture-url.ts'

const ITEM_HEIGHT = 104

interface Props {
  pictures: readonly FolderPicture[]
  current: number
  onChoose(index: number): void
}

export function PictureStrip({ pictures, current, onChoose }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const rows = useVirtualizer({
    count: pictures.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ITEM_HEIGHT,
    paddingStart: 4,
  })
  useEffect(() => rows.scrollToIndex(current), [rows, current])
  return (
    <nav ref={scroller} className="picture-strip" aria-label="Pictures">
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const picture = pictures[index] as FolderPicture
          return (
            <button
              key={picture.id}
              type="button"
              className="strip-item"
              style={{ top: start, height: ITEM_HEIGHT }}
              aria-current={index === current}
              tabIndex={index === current ? 0 : -1}
              onClick={() => onChoose(index)}
            >
              <Overlay src={pictureUrl(picture, 256)} size={picture.size} boxes={[]} />
              <span className="truncate">{picture.name}</span>
              {picture.expressions > 0 && (
                <span className="strip-count">
                  {picture.expressions}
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
