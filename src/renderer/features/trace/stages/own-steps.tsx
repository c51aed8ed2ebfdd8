// biome-ignore-all lint/suspicious/noArrayIndexKey: steps and pieces of text go by their place
import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { ANSWER_STEP, type OwnStep } from '../../../../core/answers/answer.ts'
import { area } from '../../../../core/geometry/box.ts'
import type { Stage } from '../../../../core/pipeline/trace.ts'
import { lostStepOf } from '../../../../core/scoring/miss.ts'
import { Badge, Notice, ToggleButton } from '../../../ui/index.ts'
import { FieldList } from '../FieldList.tsx'
import { imageUrl } from '../image-url.ts'
import { type Inspection, reveal, rowOf, tiedTo } from '../inspection.ts'
import { type NumberedBox, stepBoxesOf } from '../step-boxes.ts'
import { CallsButton } from './CallsButton.tsx'
import { Fit, type StageProps } from './CandidateRow.tsx'

const ROWS_AT_FIRST = 8

/** The steps that another system told of, and then its answer. */
export function OwnSteps({ inspection, trace }: StageProps): ReactNode {
  const { steps = [], prediction } = trace
  const isOwn = ({ stage }: { stage: Stage }): boolean => stage !== 'confidence' && stage !== 'segment'
  const calls = trace.calls.filter(isOwn)
  const error = trace.error && isOwn(trace.error) ? trace.error : null
  const isWrong = inspection.verdict?.score?.correct === false
  const lost = isWrong && inspection.truth ? lostStepOf({ ...inspection, trace }, inspection.truth) : null
  const boxes = stepBoxesOf(trace)
  const reply = calls.at(-1)?.reply
  return (
    <div className="own-steps">
      {steps.map((step, index) => (
        <Step
          key={index}
          {...{ inspection, step, index }}
          isLost={lost === index}
          boxes={boxes.filter((box) => box.step === index)}
        />
      ))}
      <section className="stage" data-stage="agent" data-state={lost === -1 ? 'lost' : 'done'}>
        <div className="stage-head row">
          <h2>{ANSWER_STEP}</h2>
          {lost === -1 && <Badge tone="bad">{error ? 'Failed here' : 'Lost here'}</Badge>}
          <span className="grow" />
          <CallsButton title="The call" calls={calls} image={inspection.image} />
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
  inspection: Inspection
  step: OwnStep
  index: number
  isLost: boolean
  boxes: NumberedBox[]
}

function Step({ inspection, step, index, isLost, boxes }: StepProps): ReactNode {
  const rows = boxes.map((box) => <BoxRow key={box.id} inspection={inspection} box={box} />)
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
            isSelected={inspection.step === index}
            onChange={() => inspection.showStep(index)}
          >
            On the image
          </ToggleButton>
        )}
      </div>
      {step.text && <p className="prose">{linked(inspection, step.text, boxes)}</p>}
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
function linked(inspection: Inspection, text: string, boxes: NumberedBox[]): ReactNode {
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
        onClick={() => reveal(inspection, box.id)}
        {...tiedTo(inspection, box.id)}
      >
        {piece}
      </button>
    )
  })
}

function BoxRow({
  inspection,
  box: { id, step, number, box, label, score, fields },
}: {
  inspection: Inspection
  box: NumberedBox
}): ReactNode {
  const crop = !number && area(box) > 0 && imageUrl(inspection.image, 256, { kind: 'crop', box })
  return (
    <li className="candidate-row step-box" {...rowOf(inspection, id)} {...tiedTo(inspection, id)}>
      {crop && <img className="step-crop" src={crop} alt="The region that the step looked at" loading="lazy" />}
      <div className="grow">
        <div className="row">
          <button type="button" className="candidate-number" onClick={() => inspection.showStep(step)}>
            {number ?? 'Crop'}
          </button>
          <span className="truncate">{label}</span>
          {score !== undefined && <span className="muted small number">{score.toFixed(2)}</span>}
          <span className="grow" />
          {number && <Fit inspection={inspection} candidate={{ box }} />}
        </div>
        <FieldList fields={fields} />
      </div>
    </li>
  )
}
