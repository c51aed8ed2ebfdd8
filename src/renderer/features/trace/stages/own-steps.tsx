// biome-ignore-all lint/suspicious/noArrayIndexKey: steps and pieces of text go by their place
import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { ANSWER_STEP, type OwnStep } from '../../../../core/answers/answer.ts'
import { area } from '../../../../core/geometry/box.ts'
import type { Stage } from '../../../../core/pipeline/trace.ts'
import { lostStepOf } from '../../../../core/scoring/miss.ts'
import { Badge, Notice, ToggleButton } from '../../../ui/index.ts'
import { FieldList } from '../FieldList.tsx'
import { pictureUrl } from '../picture-url.ts'
import { type Reading, reveal, rowOf, tiedTo } from '../reading.ts'
import { type NumberedBox, stepBoxesOf } from '../step-boxes.ts'
import { CallsButton } from './CallsButton.tsx'
import { Fit, type StageProps } from './CandidateRow.tsx'

const ROWS_AT_FIRST = 8

/** The steps that another system told of, and then its answer. */
export function OwnSteps({ reading, trace }: StageProps): ReactNode {
  const { steps = [], prediction } = trace
  const isOwn = ({ stage }: { stage: Stage }): boolean => stage !== 'confidence' && stage !== 'segment'
  const calls = trace.calls.filter(isOwn)
  const error = trace.error && isOwn(trace.error) ? trace.error : null
  const isWrong = reading.verdict?.score?.correct === false
  const lost = isWrong && reading.truth ? lostStepOf(steps, reading.truth) : null
  const boxes = stepBoxesOf(trace)
  const reply = calls.at(-1)?.reply
  return (
    <div className="own-steps">
      {steps.map((step, index) => (
        <Step
          key={index}
          {...{ reading, step, index }}
          isLost={lost === index}
          boxes={boxes.filter((box) => box.step === index)}
        />
      ))}
      <section className="stage" data-stage="agent" data-state={lost === -1 ? 'lost' : 'done'}>
        <div className="stage-head row">
          <h2>{ANSWER_STEP}</h2>
          {lost === -1 && <Badge tone="bad">{error ? 'Failed here' : 'Lost here'}</Badge>}
          <span className="grow" />
          <CallsButton title="The call" calls={calls} picture={reading.picture} />
        </div>
        {reply && <p className="prose">{reply}</p>}
        {prediction.map(({ x1, y1, x2, y2, isPoint }, index) => (
          <p key={index} className="number muted">
            {(isPoint ? [x1, y1] : [x1, y1, x2, y2]).map(Math.round).join(', ')}
          </p>
        ))}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </section>
    </div>
  )
}

interface StepProps {
  reading: Reading
  step: OwnStep
  index: number
  isLost: boolean
  boxes: NumberedBox[]
}

function Step({ reading, step, index, isLost, boxes }: StepProps): ReactNode {
  const rows = boxes.map((box) => <BoxRow key={box.id} reading={reading} box={box} />)
  return (
    <section className="stage" aria-label={step.name} data-state={isLost ? 'lost' : 'done'}>
      <div className="stage-head row">
        <h2 className="truncate">{step.name}</h2>
        {isLost && <Badge tone="bad">Lost here</Badge>}
        <span className="grow" />
        {boxes.length > 0 && (
          <ToggleButton
            size="small"
            variant="quiet"
            icon={Eye}
            isSelected={reading.step === index}
            onChange={() => reading.showStep(index)}
          >
            On the picture
          </ToggleButton>
        )}
      </div>
      {step.text && <p className="prose">{linked(reading, step.text, boxes)}</p>}
      {step.boxes?.length === 0 && <p className="muted">No box.</p>}
      <ul className="plain-list">{rows.slice(0, ROWS_AT_FIRST)}</ul>
      {rows.length > ROWS_AT_FIRST && (
        <details>
          <summary className="muted small">{rows.length - ROWS_AT_FIRST} more</summary>
          <ul className="plain-list">{rows.slice(ROWS_AT_FIRST)}</ul>
        </details>
      )}
      <FieldList fields={step.fields} />
    </section>
  )
}

/** Words that are the label of just one of the step's boxes light it. */
function linked(reading: Reading, text: string, boxes: NumberedBox[]): ReactNode {
  const byLabel = Map.groupBy(boxes, ({ label = '' }) => label.toLowerCase())
  const labels = [...byLabel].flatMap(([label, same]) => (label && same.length === 1 ? [label] : []))
  if (labels.length === 0) return text
  const choices = labels
    .sort((a, b) => b.length - a.length)
    .map((label) => label.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  return text.split(new RegExp(`(?<!\\w)(${choices.join('|')})(?!\\w)`, 'i')).map((piece, at) => {
    const box = at % 2 === 1 ? byLabel.get(piece.toLowerCase())?.[0] : undefined
    if (!box) return piece
    return (
      <button
        key={at}
        type="button"
        className="step-mention"
        onClick={() => reveal(reading, box.id)}
        {...tiedTo(reading, box.id)}
      >
        {piece}
      </button>
    )
  })
}

function BoxRow({
  reading,
  box: { id, step, number, box, label, score, fields },
}: {
  reading: Reading
  box: NumberedBox
}): ReactNode {
  const crop = !number && area(box) > 0 && pictureUrl(reading.picture, 256, { kind: 'crop', box })
  return (
    <li className="candidate-row step-box" {...rowOf(reading, id)} {...tiedTo(reading, id)}>
      {crop && <img className="step-crop" src={crop} alt="The region that the step looked at" loading="lazy" />}
      <div className="grow">
        <div className="row">
          <button type="button" className="candidate-number" onClick={() => reading.showStep(step)}>
            {number ?? 'Crop'}
          </button>
          <span className="truncate">{label}</span>
          {score !== undefined && <span className="muted small number">{score.toFixed(2)}</span>}
          <span className="grow" />
          {number && <Fit reading={reading} candidate={{ box }} />}
        </div>
        <FieldList fields={fields} />
      </div>
    </li>
  )
}
