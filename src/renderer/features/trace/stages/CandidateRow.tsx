import { type ReactNode, useState } from 'react'
import { bestIou } from '../../../../core/geometry/box.ts'
import type { Candidate, Trace } from '../../../../core/pipeline/trace.ts'
import { isOnTarget } from '../../../../core/scoring/score.ts'
import { formatIou } from '../../../../core/scoring/verdict.ts'
import { Badge, Dialog } from '../../../ui/index.ts'
import { imageUrl } from '../image-url.ts'
import { type Inspection, rowOf, tiedTo } from '../inspection.ts'
import { CandidateNumber } from '../Mentions.tsx'

export interface StageProps {
  inspection: Inspection
  trace: Trace
}

interface Props {
  inspection: Inspection
  candidate: Candidate
}

/** The candidate's overlap with the truth, which the model never saw. */
export function Fit({
  inspection: { truth, benchmarkRule },
  candidate,
}: {
  inspection: Inspection
  candidate: Pick<Candidate, 'box'>
}): ReactNode {
  if (!truth?.length || candidate.box.isPoint) return null
  const isTarget = isOnTarget(candidate.box, truth, benchmarkRule)
  const text =
    benchmarkRule === 'point'
      ? `centre ${isTarget ? 'inside' : 'outside'}`
      : `IoU ${formatIou(bestIou(truth, candidate.box))}`
  return isTarget ? <Badge tone="good">Target · {text}</Badge> : <span className="muted small number fit">{text}</span>
}

export function CandidateRow({ inspection, candidate, children }: Props & { children?: ReactNode }): ReactNode {
  const { detection, concept, number } = candidate
  return (
    <li className="candidate-row" {...rowOf(inspection, detection)} {...tiedTo(inspection, detection)}>
      <div className="grow">
        <div className="row">
          <CandidateNumber inspection={inspection} candidate={candidate} isInRow />
          <strong className="truncate">{concept}</strong>
          {inspection.result?.trace?.selection?.chosen.includes(number) && <span className="muted small">chosen</span>}
          <span className="grow" />
          <Fit inspection={inspection} candidate={candidate} />
        </div>
        {children}
      </div>
      <Shown inspection={inspection} candidate={candidate} />
    </li>
  )
}

/** The marked image or the crop that the captioner got. */
function Shown({ inspection: { image }, candidate: { view, number, description } }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const thumbnail = view && imageUrl(image, 256, view)
  if (!thumbnail) return null
  const title = `What the ${view?.kind === 'crop' ? 'check' : 'captioner'} saw of candidate ${number}`
  return (
    <>
      <button type="button" className="candidate-view" onClick={() => setOpen(true)}>
        <img src={thumbnail} alt={title} loading="lazy" />
      </button>
      {isOpen && (
        <Dialog title={title} size="large" onClose={() => setOpen(false)}>
          <img className="candidate-view-large" src={imageUrl(image, undefined, view) ?? undefined} alt={title} />
          {description && <p className="prose">{description}</p>}
        </Dialog>
      )}
    </>
  )
}
