import type { ReactNode } from 'react'
import type { ConventionFit } from '../../../contract/datasets.ts'
import { type BoxConvention, CONVENTIONS } from '../../../core/answers/conventions.ts'
import { imageUrl } from '../../api.ts'
import { Badge, formatPercent, plural, ToggleButton } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'

interface Props {
  fits: ConventionFit[]
  chosen: BoxConvention | undefined
  onChoose(box: BoxConvention): void
}

/** A few replies, drawn under each likely convention. */
export function ConventionFits({ fits, chosen, onChoose }: Props): ReactNode {
  return (
    <section className="preview-examples" aria-label="Likely conventions">
      {fits.map(({ box, accuracy, rows, examples }, rank) => (
        <div key={box} className="stack convention-fit">
          <ToggleButton size="small" isSelected={chosen === box} onChange={() => onChoose(box)}>
            <span className="truncate">{CONVENTIONS[box].title}</span>
          </ToggleButton>
          <span className="row small">
            {rank === 0 && <Badge tone="accent">Best fit</Badge>}
            <span className="truncate">
              {formatPercent(accuracy, 0)} of {plural(rows, 'row')} correct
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
      ))}
    </section>
  )
}
