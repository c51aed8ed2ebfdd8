import type { ReactNode } from 'react'
import { type BoxConvention, CONVENTIONS } from '../../../core/answers/conventions.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import type { Fit } from '../../../core/errors.ts'
import { imageUrl } from '../../api.ts'
import { Badge, Button, formatPercent, plural, ToggleButton } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'
import './datasets.css'

interface Props {
  fits: Fit[]
  chosen: BoxConvention | undefined
  onChoose(box: BoxConvention): void
}

/** A few replies, drawn under each likely convention. */
export function ConventionFits({ fits, chosen, onChoose }: Props): ReactNode {
  return (
    <section className="preview-examples" aria-label="Likely conventions">
      {fits.map((fit, rank) => (
        <FitCard key={fit.box} fit={fit} isBest={rank === 0}>
          <ToggleButton
            size="small"
            isSelected={chosen === fit.box}
            onChange={() => onChoose(fit.box as BoxConvention)}
          >
            <span className="truncate">{titleOf(fit)}</span>
          </ToggleButton>
        </FitCard>
      ))}
    </section>
  )
}

interface MisreadingProps {
  problem: Record<'own' | 'better', Fit>
  isPending?: boolean
  /** With the rules that settle it. */
  onSettle(rules: AnswerRules): void
}

/** The same answers under the convention in use and under one that fits far better, for the user to choose. */
export function Misreading({ problem: { own, better }, isPending, onSettle }: MisreadingProps): ReactNode {
  return (
    <section className="misreading" aria-label="The two conventions">
      <FitCard fit={better} isBest>
        <Button
          size="small"
          variant="primary"
          isDisabled={isPending}
          onPress={() => onSettle({ box: better.box as BoxConvention })}
        >
          <span className="truncate">Read as {titleOf(better)}</span>
        </Button>
      </FitCard>
      <FitCard fit={own}>
        <Button size="small" isDisabled={isPending} onPress={() => onSettle({ keepBox: true })}>
          <span className="truncate">Keep {titleOf(own)}</span>
        </Button>
      </FitCard>
    </section>
  )
}

const titleOf = ({ box }: Fit): string => CONVENTIONS[box as BoxConvention].title

function FitCard({ fit, isBest, children }: { fit: Fit; isBest?: boolean; children: ReactNode }): ReactNode {
  const { accuracy, rows } = fit
  // The images of a log that makes its own dataset have no address yet. Its preview draws the chosen convention.
  const examples = fit.examples.filter(({ imageId }) => imageId >= 0)
  return (
    <div className="stack convention-fit">
      {children}
      <span className="row small">
        {isBest && <Badge tone="accent">Best fit</Badge>}
        <span className="truncate">
          {formatPercent(accuracy, 0)} of {plural(rows, 'answer')} correct
        </span>
      </span>
      <div className="convention-examples">
        {examples.map(({ imageId, expression, size, truth, prediction }) => (
          <div key={`${imageId} ${expression}`} title={expression}>
            <Overlay
              src={imageUrl(imageId, size ? 256 : undefined)}
              size={size}
              alt={expression}
              boxes={[...styledBoxes(truth, 'truth'), ...styledBoxes(prediction, 'prediction')]}
            />
          </div>
        ))}
      </div>
    </div>
  )
}
