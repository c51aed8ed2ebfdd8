import type { ReactNode } from 'react'
import type { DatasetPreview as Preview } from '../../../contract/datasets.ts'
import { Badge, plural } from '../../ui/index.ts'
import { DATASET_FORMAT_LABELS } from './labels.ts'
import { PreviewExamples } from './PreviewExamples.tsx'
import { Warnings } from './Warnings.tsx'

/** Under a mapping there is room for one row of images, and no format to name. */
export function DatasetPreview({ preview, isMapped }: { preview: Preview; isMapped: boolean }): ReactNode {
  const { formats, samples, images, splits, examples, warnings, isPartial } = preview
  const counts = [
    plural(samples, 'sample'),
    plural(images, 'image'),
    splits.length > 0 && plural(splits.length, 'split'),
  ]
  const size = counts.filter(Boolean).join(' · ')
  return (
    <section className="stack" aria-label="Preview">
      <div className="row wrap">
        {(isMapped ? [] : formats).map((format) => (
          <Badge key={format} tone="accent">
            {DATASET_FORMAT_LABELS[format]}
          </Badge>
        ))}
        <strong className="number grow">
          {!isPartial
            ? size
            : samples > 0
              ? `${size}, in the first rows alone`
              : 'Too large to draw before it is imported'}
        </strong>
        {samples > 0 && <span className="muted small">Each box should sit on the object that its words name.</span>}
      </div>
      <PreviewExamples examples={isMapped ? examples.slice(0, 3) : examples} />
      <Warnings warnings={warnings} />
    </section>
  )
}
