import type { ReactNode } from 'react'
import { type Box, clip } from '../../../core/geometry/box.ts'
import { Button } from '../../ui/index.ts'
import { type Inspection, rowOf, tiedTo } from '../trace/inspection.ts'
import { CandidateNumber } from '../trace/Mentions.tsx'
import { Fit } from '../trace/stages/CandidateRow.tsx'

/** Offers a result's candidates, or else its prediction, as the truth. */
export function AdoptList({ inspection, onAdopt }: { inspection: Inspection; onAdopt(boxes: Box[]): void }): ReactNode {
  const { result, image } = inspection
  const candidates = result?.trace?.candidates ?? []
  const adopt = (boxes: readonly Box[]): void => onAdopt(boxes.map((box) => (image.size ? clip(box, image.size) : box)))
  const offersPrediction = result && result.prediction.length > (candidates.length > 0 ? 1 : 0)
  if (candidates.length === 0 && !offersPrediction) return null
  return (
    <section className="label-section">
      <h2>Use a model's box</h2>
      {offersPrediction && (
        <div>
          <Button size="small" onPress={() => adopt(result.prediction)}>
            Use the prediction
          </Button>
        </div>
      )}
      <ul className="plain-list">
        {candidates.map((candidate) => (
          <li
            key={candidate.number}
            className="candidate-row adopt-row"
            {...rowOf(inspection, candidate.detection)}
            {...tiedTo(inspection, candidate.detection)}
          >
            <CandidateNumber inspection={inspection} candidate={candidate} isInRow />
            <span className="grow truncate">{candidate.concept}</span>
            <Fit inspection={inspection} candidate={candidate} />
            <Button
              size="small"
              aria-label={`Use candidate ${candidate.number}`}
              onPress={() => adopt([candidate.box])}
            >
              Use
            </Button>
          </li>
        ))}
      </ul>
    </section>
  )
}
