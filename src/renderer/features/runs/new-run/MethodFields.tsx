import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ChatRole, Settings } from '../../../../core/agent/settings.ts'
import { PROOF_TEXT } from '../../../../core/model-facts.ts'
import { orpc } from '../../../api.ts'
import { Checkbox, Select } from '../../../ui/index.ts'
import { DEVICE_OPTIONS } from '../../settings/devices.ts'
import { ModelPicker } from '../../settings/ModelPicker.tsx'
import { seenInWords } from '../../settings/seen-in-words.ts'
import { METHOD_NAMES } from '../run-text.ts'
import { type Changes, methodOf, ROLE_NAMES, roleOf, rolesOf } from './draft.ts'

const METHODS = (
  [
    ['evidence', 'Scores candidates with the embedded models. No server needed.'],
    ['paper', 'GroundingAgent: an LLM reasons over descriptions of the candidates.'],
    ['direct', 'A baseline: the captioner is asked for the box.'],
  ] as const
).map(([id, description]) => ({ id, label: METHOD_NAMES[id], description }))

const ROLE_HINTS: Record<ChatRole, string> = {
  captioner: 'Must take pictures.',
  reasoner: 'Lists what to detect.',
  selector: 'Chooses the box. Follows the reasoner until you change it.',
}

interface MethodFieldsProps {
  base: Settings
  changes: Changes
  /** The HTTP detector's address, where the config names one. */
  detectorUrl: string | undefined
  onChange(changes: Changes): void
}

export function MethodFields({ base, changes, detectorUrl, onChange }: MethodFieldsProps): ReactNode {
  const models = useQuery(orpc.models.list.queryOptions()).data ?? []
  const method = methodOf(base, changes)
  const detector = changes.detector ?? base.detector.model
  const chosen = models.find(({ id }) => id === detector)
  const detectors = models
    .filter(({ role }) => role === 'detector')
    .map((model) => ({ id: model.id, label: model.title, description: `${model.licence}; ${seenInWords(model)}` }))
  return (
    <>
      <Select
        label="Method"
        options={METHODS}
        description={METHODS.find(({ id }) => id === method)?.description}
        value={method}
        onChange={(next) => onChange({ method: next })}
      />
      {rolesOf(base, changes).map((role) => (
        <ModelPicker
          key={role}
          label={ROLE_NAMES[role]}
          description={ROLE_HINTS[role]}
          value={roleOf(role, base, changes)}
          onChange={(value) => onChange({ [role]: value })}
        />
      ))}
      <div className="field-pair">
        {method !== 'direct' && (
          <Select
            label="Detector"
            options={detectorUrl ? [{ id: detectorUrl, label: detectorUrl }] : detectors}
            description={!detectorUrl && chosen && chosen.proof !== 'real-weights' && `${PROOF_TEXT[chosen.proof]}.`}
            isDisabled={detectorUrl !== undefined}
            value={detectorUrl ?? detector}
            onChange={(id) => onChange({ detector: id })}
          />
        )}
        <Select
          label="Device"
          options={DEVICE_OPTIONS}
          value={changes.device ?? base.device}
          onChange={(device) => onChange({ device })}
        />
      </div>
      <Checkbox isSelected={changes.masks ?? base.masks} onChange={(masks) => onChange({ masks })}>
        Also make a mask of each chosen box, with SAM
      </Checkbox>
    </>
  )
}
