import { type ReactNode, useState } from 'react'
import { rankSentence, rankTerms } from '../../../../core/methods/evidence/rank-sentence.ts'
import { type Candidate, isFromCheck, sumOfTerms, TERMS, type Term } from '../../../../core/pipeline/trace.ts'
import { isOnTarget } from '../../../../core/scoring/score.ts'
import { confidenceInWords } from '../../../../core/scoring/verdict.ts'
import { Button } from '../../../ui/index.ts'
import { rowOf, tiedTo } from '../inspection.ts'
import { CandidateNumber, Mentions } from '../Mentions.tsx'
import { leadingOf } from '../marks.ts'
import { CandidateRow, type StageProps } from './CandidateRow.tsx'

/** With more terms than this, the concept gives way, so that the sum stays in view. */
const ROOMY_COLUMNS = 4

const points = (value: number): string =>
  value
    .toFixed(2)
    .replace(/^-(?=.*[1-9])/, '−')
    .replace('-', '')
const workingOf = ({ value, weight }: Term): string => `${points(value)} × weight ${weight}`

export function RankStage(props: StageProps): ReactNode {
  return (
    <>
      <p>
        <Mentions inspection={props.inspection} text={rankSentence(props.trace.candidates) ?? ''} />
      </p>
      <details className="disclosure">
        <summary className="muted small">All the terms</summary>
        <TermsTable {...props} />
      </details>
    </>
  )
}

/** Each term times its weight, best sum first. The best of each column is bold. */
function TermsTable({ inspection, trace }: StageProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const leading = leadingOf(trace.candidates)
  const isTarget = ({ box }: Candidate): boolean => isOnTarget(box, inspection.truth ?? [], inspection.benchmarkRule)
  const rows = trace.candidates
    .filter((one) => showsAll || leading.includes(one) || isTarget(one) || inspection.lit?.detection === one.detection)
    .map((candidate) => ({ candidate, terms: rankTerms(candidate), sum: sumOfTerms(rankTerms(candidate)) }))
    .sort((a, b) => b.sum - a.sum)
  const termOf = (terms: Term[], name: string): Term[] => terms.filter((term) => term.name === name)
  const columns = [...new Set(rows.flatMap(({ terms }) => terms.map(({ name }) => name)))]
    .map((name) => ({ name, values: rows.map(({ terms }) => sumOfTerms(termOf(terms, name))) }))
    .filter(({ values }) => values.some((value) => value !== 0))
  return (
    <div className="terms-frame">
      <table className="terms">
        <caption className="visually-hidden">Each term times its weight, and their sum, best first</caption>
        <thead>
          <tr>
            <th scope="col">Candidate</th>
            {columns.map(({ name }) => (
              <th key={name} scope="col" title={TERMS[name]}>
                {name === 'sizeWord' ? 'size word' : name}
              </th>
            ))}
            <th scope="col">sum</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(({ candidate, terms, sum }, row) => (
            <tr
              key={candidate.number}
              {...rowOf(inspection, candidate.detection)}
              {...tiedTo(inspection, candidate.detection)}
            >
              <th scope="row">
                <span className="row">
                  <CandidateNumber inspection={inspection} candidate={candidate} isInRow />
                  {columns.length <= ROOMY_COLUMNS && <span className="truncate">{candidate.concept}</span>}
                  {isTarget(candidate) && <span className="terms-target">target</span>}
                </span>
              </th>
              {columns.map(({ name, values }) => (
                <td
                  key={name}
                  title={termOf(terms, name).map(workingOf).join()}
                  data-best={(rows.length > 1 && values[row] === Math.max(...values)) || undefined}
                >
                  {points(values[row] ?? 0)}
                </td>
              ))}
              <td data-best={row === 0 || undefined}>{points(sum)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length < trace.candidates.length && (
        <Button variant="quiet" size="small" onPress={() => setShowsAll(true)}>
          Show all {trace.candidates.length}
        </Button>
      )}
    </div>
  )
}

export function CheckStage({ inspection, trace }: StageProps): ReactNode {
  const total = (candidate: Candidate): number => sumOfTerms(candidate.terms ?? [])
  const checked = trace.candidates.filter(({ terms }) => terms?.some(isFromCheck)).sort((a, b) => total(b) - total(a))
  if (checked.length === 0) return <p className="muted">None: the lead was clear, or checks are off.</p>
  return (
    <ul className="plain-list">
      {checked.map((candidate) => (
        <CandidateRow key={candidate.number} inspection={inspection} candidate={candidate}>
          <dl className="check-terms">
            <div>
              <dt>rank</dt>
              <dd>{points(sumOfTerms(rankTerms(candidate)))}</dd>
            </div>
            {candidate.terms?.filter(isFromCheck).map((term) => (
              <div key={term.name} title={`${TERMS[term.name]}: ${workingOf(term)}`}>
                <dt>{term.name}</dt>
                <dd>{points(sumOfTerms([term]))}</dd>
              </div>
            ))}
            <div>
              <dt>total</dt>
              <dd>
                <strong>{points(total(candidate))}</strong>
              </dd>
            </div>
          </dl>
        </CandidateRow>
      ))}
    </ul>
  )
}

export function ConfidenceStage({ trace: { confidence } }: StageProps): ReactNode {
  return confidence && <p>{confidenceInWords(confidence)}.</p>
}
