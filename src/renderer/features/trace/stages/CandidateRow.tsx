import { type ReactNode, useState } from 'react'
import { bestIou } from '../../../../core/geometry/box.ts'
import type { Candidate, Trace } from '../../../../core/pipeline/trace.ts'
import { passes, STANDARD_RULE } from '../../../../core/scoring/score.ts'
import { formatIou } from '../../../../core/scoring/verdict.ts'
import { Badge, Dialog } from '../../../ui/index.ts'
import { CandidateNumber } from '../Mentions.tsx'
import { pictureUrl } from '../picture-url.ts'
import { type Reading, rowOf, tiedTo } from '../reading.ts'

export interface StageProps {
  reading: Reading
  trace: Trace
}

interface Props {
  reading: Reading
  candidate: Candidate
}

/** The candidate's overlap with the truth, which the agent never saw. */
export function Fit({
  reading: { truth },
  candidate,
}: {
  reading: Reading
  candidate: Pick<Candidate, 'box'>
}): ReactNode {
  if (!truth?.length || candidate.box.isPoint) return null
  const overlap = bestIou(truth, candidate.box)
  const text = `IoU ${formatIou(overlap)}`
  return passes(overlap, STANDARD_RULE) ? (
    <Badge tone="good">Target · {text}</Badge>
  ) : (
    <span className="muted small number fit">{text}</span>
  )
}

export function CandidateRow({ reading, candidate, children }: Props & { children?: ReactNode }): ReactNode {
  const { detection, concept, number } = candidate
  return (
    <li className="candidate-row" {...rowOf(reading, detection)} {...tiedTo(reading, detection)}>
      <div className="grow">
        <div className="row">
          <CandidateNumber reading={reading} candidate={candidate} isInRow />
          <strong className="truncate">{concept}</strong>
          {reading.result?.trace?.selection?.chosen.includes(number) && <span className="muted small">chosen</span>}
          <span className="grow" />
          <Fit reading={reading} candidate={candidate} />
        </div>
        {children}
      </div>
      <Shown reading={reading} candidate={candidate} />
    </li>
  )
}

/** The marked image or the crop that the captioner got. */
function Shown({ reading: { picture }, candidate: { view, number, description } }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const thumbnail = view && pictureUrl(picture, 256, view)
  if (!thumbnail) return null
  const title = `What the ${view?.kind === 'crop' ? 'check' : 'captioner'} saw of candidate ${number}`
  return (
    <>
      <button type="button" className="candidate-view" onClick={() => setOpen(true)}>
        <img src={thumbnail} alt={title} loading="lazy" />
      </button>
      {isOpen && (
        <Dialog title={title} size="large" onClose={() => setOpen(false)}>
          <img className="candidate-view-large" src={pictureUrl(picture, undefined, view) ?? undefined} alt={title} />
          {description && <p className="prose">{description}</p>}
        </Dialog>
      )}
    </>
  )
}
