import type { ComponentType, ReactNode } from 'react'
import { rankTerms } from '../../../../core/methods/evidence/rank-sentence.ts'
import { stagesOf, traitsOf } from '../../../../core/methods/traits.ts'
import type { Stage, Trace } from '../../../../core/pipeline/trace.ts'
import { Badge, Notice } from '../../../ui/index.ts'
import { FieldList } from '../FieldList.tsx'
import { Mentions } from '../Mentions.tsx'
import { CallsButton } from './CallsButton.tsx'
import type { StageProps } from './CandidateRow.tsx'
import { ConceptsStage, DetectStage, FilterStage, SegmentStage } from './detection.tsx'
import { CheckStage, ConfidenceStage, RankStage } from './evidence.tsx'
import { CaptionStage, DescribeStage, RefusedRound, SelectStage } from './language.tsx'
import { OwnSteps } from './own-steps.tsx'
import './stages.css'

interface StageKind {
  Body: ComponentType<StageProps & { stage: Stage }>
  /** What the stage handed on; null if it did not run. */
  output(trace: Trace, stage: Stage): unknown
}

const ifDetected = (output: (trace: Trace) => unknown) => (trace: Trace) =>
  trace.threshold === null ? null : output(trace)
const ifAny = (values: unknown[]): unknown => (values.some((value) => value !== undefined) ? values : null)

const KINDS: Partial<Record<Stage, StageKind>> = {
  caption: { Body: CaptionStage, output: ({ caption }) => caption },
  concepts: { Body: ConceptsStage, output: ({ concepts }) => concepts },
  detect: {
    Body: DetectStage,
    output: ifDetected(({ detections }) => detections.map(({ box, concept }) => [box, concept])),
  },
  filter: { Body: FilterStage, output: ifDetected(({ candidates }) => candidates.map(({ box }) => box)) },
  describe: {
    Body: DescribeStage,
    output: ({ candidates }) => ifAny(candidates.map(({ description }) => description)),
  },
  rank: { Body: RankStage, output: ({ candidates }) => ifAny(candidates.map((one) => one.terms && rankTerms(one))) },
  check: {
    Body: CheckStage,
    output: ({ candidates, selection }) => selection && ifAny(candidates.map(({ terms }) => terms)),
  },
  select: { Body: SelectStage, output: ({ selection, prediction }) => selection && [selection, prediction] },
  agent: {
    Body: OwnSteps,
    output: (trace) => (stagesOf(trace).includes('agent') ? [trace.steps, trace.prediction] : null),
  },
  answer: {
    Body: OwnSteps,
    output: (trace) => (stagesOf(trace).includes('answer') ? [trace.steps, trace.prediction] : null),
  },
  confidence: { Body: ConfidenceStage, output: ({ confidence }) => confidence ?? null },
  segment: { Body: SegmentStage, output: ({ masks = [] }) => ifAny(masks) },
}

/** A stage without a view of its own shows its replies, beside its notes. */
const PLAIN: StageKind = {
  Body: ({ trace, stage }) => <p className="prose">{repliesAt(stage, trace).join('\n')}</p>,
  output: (trace, stage) => ifAny([...repliesAt(stage, trace), ...trace.notes.filter((note) => note.stage === stage)]),
}

const repliesAt = (stage: Stage, { calls }: Trace): string[] =>
  calls.flatMap((call) => (call.stage === stage ? call.reply : []))
const kindOf = (stage: Stage): StageKind => (Object.hasOwn(KINDS, stage) && KINDS[stage]) || PLAIN

export function isSameAt(stage: Stage, a: Trace, b: Trace): boolean {
  const summary = (trace: Trace): string =>
    JSON.stringify([kindOf(stage).output(trace, stage), trace.error?.stage === stage && trace.error.message])
  return summary(a) === summary(b)
}

export function StageSection({ stage, inspection, trace }: StageProps & { stage: Stage }): ReactNode {
  const kind = kindOf(stage)
  if (kind.Body === OwnSteps && stagesOf(trace).includes(stage))
    return <OwnSteps inspection={inspection} trace={trace} />
  const calls = trace.calls.filter((call) => call.stage === stage)
  const error = trace.error?.stage === stage && trace.error.message
  const hasRun = kind.output(trace, stage) !== null
  const isLostHere = inspection.verdict?.stage === stage
  return (
    <section className="stage" data-stage={stage} data-state={isLostHere ? 'lost' : hasRun ? 'done' : 'skipped'}>
      <div className="stage-head row">
        <h2>{stage}</h2>
        {isLostHere && <Badge tone="bad">{error ? 'Failed here' : 'Lost here'}</Badge>}
        {!hasRun && !error && (
          <span className="muted small">{trace.refused && calls.length > 0 ? 'first round only' : 'did not run'}</span>
        )}
        <span className="grow" />
        <CallsButton title={`Calls of the ${stage} stage`} calls={calls} image={inspection.image} />
      </div>
      {hasRun && <kind.Body stage={stage} inspection={inspection} trace={trace} />}
      {trace.notes
        .filter((note) => note.stage === stage)
        .map(({ text }) => (
          <p key={text} className="muted small">
            <Mentions inspection={inspection} text={text} />
          </p>
        ))}
      {error && <Notice tone="bad">{error}</Notice>}
    </section>
  )
}

/** A trace's stages, in order. */
export function Stages({ inspection, trace }: StageProps): ReactNode {
  return (
    <div className="stages">
      <div className="row stages-head">
        <span className="eyebrow grow">{traitsOf(trace).title}</span>
        <CallsButton title="All calls" calls={trace.calls} image={inspection.image} />
      </div>
      <RefusedRound inspection={inspection} trace={trace} />
      {stagesOf(trace).map((stage) => (
        <StageSection key={stage} stage={stage} inspection={inspection} trace={trace} />
      ))}
      <FieldList
        fields={{
          ...trace.fields,
          score: trace.confidence && !trace.calls.some(({ role }) => role === 'agent') ? undefined : trace.score,
        }}
      />
    </div>
  )
}
