import type { ReactNode } from 'react'
import type { Candidate } from '../../../core/pipeline/trace.ts'
import { type Reading, reveal, tiedTo } from './reading.ts'
import { splitMentions } from './split-mentions.ts'

/** A candidate's number, in the colour of its box. Inside a row that is tied to the box already, pass `isInRow`. */
export function CandidateNumber(props: { reading: Reading; candidate: Candidate; isInRow?: boolean }): ReactNode {
  const { reading, candidate, isInRow } = props
  const { number, detection } = candidate
  return (
    <button
      type="button"
      className="candidate-number"
      aria-label={`Candidate ${number}`}
      data-chosen={reading.result?.trace?.selection?.chosen.includes(number) || undefined}
      onClick={() => reveal(reading, detection)}
      {...(isInRow ? {} : tiedTo(reading, detection))}
    >
      {number}
    </button>
  )
}

/** A text in which the numbers of candidates light their boxes. */
export function Mentions({ reading, text }: { reading: Reading; text: string }): ReactNode {
  const candidates = reading.result?.trace?.candidates ?? []
  return splitMentions(text, candidates.length).map((piece) => {
    const candidate = candidates[piece.candidate ?? -1]
    return candidate ? <CandidateNumber key={piece.at} reading={reading} candidate={candidate} /> : piece.text
  })
}
