import { type ReactNode, useEffect, useState } from 'react'
import type { PreviewExample } from '../../../contract/datasets.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'

export function PreviewExamples({ examples }: { examples: PreviewExample[] }): ReactNode {
  return (
    <div className="preview-examples">
      {examples.map((example) => (
        <Example key={example.image} {...example} />
      ))}
    </div>
  )
}

function Example({ image, expression, truth, prediction, size, jpegBase64 }: PreviewExample): ReactNode {
  const [src, setSrc] = useState<string | null>(null)
  useEffect(() => {
    if (!jpegBase64) return setSrc(null)
    const bytes = Uint8Array.from(atob(jpegBase64), (byte) => byte.charCodeAt(0))
    const url = URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }))
    setSrc(url)
    return () => URL.revokeObjectURL(url)
  }, [jpegBase64])
  const boxes = [...styledBoxes(truth, 'truth'), ...styledBoxes(prediction ?? null, 'prediction')]
  return (
    <figure>
      <div className="preview-image">
        <Overlay src={src} size={size} boxes={boxes} alt={image} />
      </div>
      <figcaption className="small" title={expression}>
        {expression}
      </figcaption>
    </figure>
  )
}
