import type { ReactNode } from 'react'
import type { PredictionPreview as Preview } from '../../../contract/datasets.ts'
import { Badge, formatCount, formatPercent, Notice, plural } from '../../ui/index.ts'
import { PREDICTION_FORMAT_LABELS } from './labels.ts'
import { PreviewExamples } from './PreviewExamples.tsx'
import { Warnings } from './Warnings.tsx'

export function PredictionPreview({ preview, isMapped }: { preview: Preview; isMapped: boolean }): ReactNode {
  const { format, matched, unmatched, unmatchedRows, scored, correct, isPartial, needsConvention } = preview
  const counts = [
    `${plural(matched, 'answer')}${isPartial ? ' in the first rows' : ''}`,
    scored > 0 && !needsConvention && `${formatCount(correct)} correct (${formatPercent(correct / scored)})`,
  ]
  return (
    <section className="stack" aria-label="Preview">
      <div className="row wrap">
        {!isMapped && <Badge tone="accent">{PREDICTION_FORMAT_LABELS[format]}</Badge>}
        <strong className="number grow">{counts.filter(Boolean).join(' · ')}</strong>
        <span className="muted small">Each image has its ground-truth box and the model's answer.</span>
      </div>
      {needsConvention && (
        <Notice tone="warning">
          The boxes are in the replies' text.{' '}
          {preview.examples.some(({ size }) => size)
            ? 'Say below how they are written.'
            : "Their scale can be found once the images are: give the images' folder."}
        </Notice>
      )}
      <PreviewExamples examples={preview.examples.slice(0, 3)} />
      {unmatched > 0 && (
        <details>
          <summary>
            {plural(unmatched, 'row')} without a sample{unmatched > unmatchedRows.length && ' (the first are listed)'}
          </summary>
          <pre>{unmatchedRows.join('\n')}</pre>
        </details>
      )}
      <Warnings warnings={preview.warnings} />
    </section>
  )
}
