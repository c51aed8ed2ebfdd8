import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ChatRole, Settings } from '../../../../core/config/settings.ts'
import { METHODS } from '../../../../core/methods/index.ts'
import { PROOF_TEXT } from '../../../../core/model-facts.ts'
import { orpc } from '../../../api.ts'
import { Checkbox, Select } from '../../../ui/index.ts'
import { AgentFields } from '../../settings/AgentFields.tsx'
import { AnswerFields } from '../../settings/AnswerFields.tsx'
import { ConfidenceFields } from '../../settings/ConfidenceFields.tsx'
import { DEVICE_OPTIONS } from '../../settings/devices.ts'
import { MarksAdvice } from '../../settings/MarksAdvice.tsx'
import { ModelPicker } from '../../settings/ModelPicker.tsx'
import { seenInWords } from '../../settings/seen-in-words.ts'
import { ROLE_NAMES } from '../run-text.ts'
import { type Changes, chosenMethod, roleOf, rolesOf, withMethod } from './draft.ts'

const METHOD_OPTIONS = METHODS.map(({ name, title, summary }) => ({ id: name, label: title, description: summary }))

const ROLE_HINTS: Record<ChatRole, string> = {
  captioner: 'Must take images.',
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
  const method = chosenMethod(base, changes)
  const detector = changes.detector ?? base.detector.model
  const chosen = models.find(({ id }) => id === detector)
  const detectors = models
    .filter(({ role }) => role === 'detector')
    .map((model) => ({ id: model.id, label: model.title, description: `${model.licence}; ${seenInWords(model)}` }))
  return (
    <>
      <Select
        label="Method"
        options={METHOD_OPTIONS}
        description={method.summary}
        value={method.name}
        onChange={(next) => onChange({ method: next })}
      />
      <MarksAdvice method={method} onAccept={(captioner) => onChange({ method: 'marks', captioner })} />
      {method.stages.includes('agent') && (
        <AgentFields value={changes.agent ?? base.agent} onChange={(agent) => onChange({ agent })} />
      )}
      {rolesOf(base, changes).map((role) => (
        <ModelPicker
          key={role}
          label={ROLE_NAMES[role]}
          description={ROLE_HINTS[role]}
          value={roleOf(role, base, changes)}
          onChange={(value) => onChange({ [role]: value })}
        />
      ))}
      {method.answers?.section === 'direct' && (
        <AnswerFields value={changes.direct ?? base.direct} onChange={(direct) => onChange({ direct })} />
      )}
      <div className="field-pair">
        {method.stages.includes('detect') && (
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
      <ConfidenceFields
        settings={{
          ...withMethod(base, changes),
          detector: { ...base.detector, model: detector },
          confidence: changes.confidence ?? base.confidence,
        }}
        onChange={(confidence) => onChange({ confidence })}
      />
      <Checkbox isSelected={changes.masks ?? base.masks} onChange={(masks) => onChange({ masks })}>
        Also make a mask of each chosen box, with SAM
      </Checkbox>
    </>
  )
}
