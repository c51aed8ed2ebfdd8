import type { ReactNode } from 'react'
import type { Candidate } from '../../../core/pipeline/trace.ts'
import { type Inspection, reveal, tiedTo } from './inspection.ts'
import { splitMentions } from './split-mentions.ts'

/** A candidate's number, in the colour of its box. Inside a row that is tied to the box already, pass `isInRow`. */
export function CandidateNumber(props: { inspection: Inspection; candidate: Candidate; isInRow?: boolean }): ReactNode {
  const { inspection, candidate, isInRow } = props
  const { number, detection } = candidate
  return (
    <button
      type="button"
      className="candidate-number"
      aria-label={`Candidate ${number}`}
      data-chosen={inspection.result?.trace?.selection?.chosen.includes(number) || undefined}
      onClick={() => reveal(inspection, detection)}
      {...(isInRow ? {} : tiedTo(inspection, detection))}
    >
      {number}
    </button>
  )
}

/** A text in which the numbers of candidates light their boxes. */
export function Mentions({ inspection, text }: { inspection: Inspection; text: string }): ReactNode {
  const candidates = inspection.result?.trace?.candidates ?? []
  return splitMentions(text, candidates.length).map((piece) => {
    const candidate = candidates[piece.candidate ?? -1]
    return candidate ? <CandidateNumber key={piece.at} inspection={inspection} candidate={candidate} /> : piece.text
  })
}
