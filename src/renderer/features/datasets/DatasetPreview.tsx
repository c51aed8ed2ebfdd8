import { type ReactNode, useEffect, useState } from 'react'
import type { DatasetPreview as Preview } from '../../../contract/datasets.ts'
import { Badge, plural } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'
import { DATASET_FORMAT_LABELS } from './labels.ts'
import { Warnings } from './Warnings.tsx'

export function DatasetPreview({ preview }: { preview: Preview }): ReactNode {
  const { formats, samples, images, splits, examples, warnings } = preview
  const counts = [
    plural(samples, 'sample'),
    plural(images, 'image'),
    splits.length > 0 && plural(splits.length, 'split'),
  ]
  return (
    <section className="stack" aria-label="Preview">
      <div className="row wrap">
        {formats.map((format) => (
          <Badge key={format} tone="accent">
            {DATASET_FORMAT_LABELS[format]}
          </Badge>
        ))}
        <strong className="number grow">{counts.filter(Boolean).join(' · ')}</strong>
        <span className="muted small">Each box should sit on the object that its words name.</span>
      </div>
      <div className="preview-examples">
        {examples.map((example) => (
          <Example key={example.image} {...example} />
        ))}
      </div>
      <Warnings warnings={warnings} />
    </section>
  )
}

function Example({ image, expression, truth, size, jpegBase64 }: Preview['examples'][number]): ReactNode {
  const [src, setSrc] = useState<string | null>(null)
  useEffect(() => {
    if (!jpegBase64) return setSrc(null)
    const bytes = Uint8Array.from(atob(jpegBase64), (byte) => byte.charCodeAt(0))
    const url = URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }))
    setSrc(url)
    return () => URL.revokeObjectURL(url)
  }, [jpegBase64])
  return (
    <figure>
      <div className="preview-picture">
        <Overlay src={src} size={size} boxes={styledBoxes(truth, 'truth')} alt={image} />
      </div>
      <figcaption className="small" title={expression}>
        {expression}
      </figcaption>
    </figure>
  )
}
