import type { ReactNode } from 'react'
import type { PinnedSettings, Settings } from '../../../core/agent/settings.ts'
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
      {isOn && (
        <NumberField
          label="How often this model is right, in percent"
          description="From a run of it. The confidence starts from this."
          placeholder="80, or 20 for the embedded model"
          minValue={1}
          maxValue={99}
          value={100 * (confidence.accuracy ?? Number.NaN)}
          onChange={(percent) => onChange({ ...confidence, accuracy: percent / 100 || undefined })}
        />
      )}
    </>
  )
}
