import type { ReactNode } from 'react'
import { hasCandidates } from '../../../../core/methods/traits.ts'
import type { ImageView } from '../../../../core/pipeline/ports.ts'
import { imageUrl } from '../image-url.ts'
import { CandidateNumber, Mentions } from '../Mentions.tsx'
import { CandidateRow, type StageProps } from './CandidateRow.tsx'

export function CaptionStage({ trace }: StageProps): ReactNode {
  return <p className="prose">{trace.caption || <span className="muted">The caption is empty.</span>}</p>
}

export function DescribeStage({ inspection, trace }: StageProps): ReactNode {
  return (
    <ul className="plain-list">
      {trace.candidates.map((candidate) => (
        <CandidateRow key={candidate.number} inspection={inspection} candidate={candidate}>
          <p className="prose">{candidate.description || <span className="muted">No description.</span>}</p>
        </CandidateRow>
      ))}
    </ul>
  )
}

function Marks({ inspection, view }: Pick<StageProps, 'inspection'> & { view: ImageView | undefined }): ReactNode {
  const src = (view?.kind === 'numbered' || view?.kind === 'tagged') && imageUrl(inspection.image, undefined, view)
  return src && <img className="numbered-view" src={src} alt="The numbered marks that the captioner saw" />
}

/** Its numbers are its own, so they light no box of the second round. */
export function RefusedRound({ inspection, trace: { refused, calls } }: StageProps): ReactNode {
  if (!refused) return null
  const { view, reply } = calls.find(({ stage }) => stage === 'select') ?? {}
  return (
    <section className="stage" data-state="done">
      <div className="stage-head row">
        <h2>first round</h2>
      </div>
      <p>Searched for {refused.concepts.join(', ')}. The model found that none fits.</p>
      <Marks inspection={inspection} view={view} />
      <pre>{reply}</pre>
    </section>
  )
}

export function SelectStage({ inspection, trace }: StageProps): ReactNode {
  const { selection, calls, candidates } = trace
  if (!selection) return null
  const { outcome, chosen, steps, explanation } = selection
  const { reply, view } = calls.findLast(({ stage }) => stage === 'select') ?? {}
  return (
    <>
      <Marks inspection={inspection} view={view} />
      {explanation && (
        <p className="prose">
          <Mentions inspection={inspection} text={explanation} />{' '}
          <span className="muted">This is computed from the terms; it is not a model's reasoning.</span>
        </p>
      )}
      {steps.length > 0 && (
        <ol className="reasoning" aria-label="Reasoning steps">
          {steps.map((step, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: steps go by their number
            <li key={index} className="prose">
              <Mentions inspection={inspection} text={step} />
            </li>
          ))}
        </ol>
      )}
      {steps.length === 0 && reply !== undefined && (
        <>
          {hasCandidates(trace) && <p className="muted">The reply has no reasoning steps:</p>}
          <pre>
            <Mentions inspection={inspection} text={reply || '(empty)'} />
          </pre>
        </>
      )}
      {!explanation && hasCandidates(trace) && (
        <p className="row">
          <strong>Answer</strong>
          {outcome !== 'chosen' && (outcome === 'rejected' ? 'none' : 'unreadable')}
          {candidates
            .filter(({ number }) => chosen.includes(number))
            .map((candidate) => (
              <CandidateNumber key={candidate.number} inspection={inspection} candidate={candidate} />
            ))}
        </p>
      )}
    </>
  )
}
