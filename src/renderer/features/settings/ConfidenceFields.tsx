import type { ReactNode } from 'react'
import type { PinnedSettings, Settings } from '../../../core/config/settings.ts'
import { methodOf } from '../../../core/methods/index.ts'
import { getsSecondOpinion } from '../../../core/methods/rules.ts'
import { Checkbox, NumberField } from '../../ui/index.ts'

interface Props {
  settings: PinnedSettings
  onChange(confidence: Settings['confidence']): void
}

/** For a method in which a model or an agent chooses. */
export function ConfidenceFields({ settings, onChange }: Props): ReactNode {
  if (methodOf(settings).chooser !== 'model') return null
  const { confidence } = settings
  const isOn = getsSecondOpinion(settings)
  return (
    <>
      <Checkbox isSelected={isOn} onChange={(enabled) => onChange({ ...confidence, enabled })}>
        Give each answer a confidence, with OWL-ViT
      </Checkbox>
      {isOn && !methodOf(settings).stages.includes('describe') && (
        <NumberField
          label="How often this model is right, in percent"
          description="From a run of it. With this, a served model's confidence is a percentage."
          placeholder="Not known"
          above={0}
          max={99}
          value={confidence.accuracy && Number((100 * confidence.accuracy).toPrecision(12))}
          onChange={(percent) => onChange({ ...confidence, accuracy: percent && percent / 100 })}
        />
      )}
    </>
  )
}
