import { type ReactNode, useState } from 'react'
import { DEFAULT_PROMPTS, type PromptName, placeholdersOf } from '../../../../core/agent/prompts.ts'
import { Select, TextField } from '../../../ui/index.ts'
import type { PinnedSettings } from '../ModelFields.tsx'

/** The templates that these settings use, the one most often worth editing last. */
function promptsInUse({ method, concepts, describe, select, oracle }: PinnedSettings): PromptName[] {
  if (method === 'direct') return ['direct']
  if (method === 'evidence') return ['checkDescribe', 'checkQuestion']
  const names: (PromptName | false)[] = [
    'caption',
    concepts.useCaption ? 'concepts' : 'conceptsWithoutCaption',
    select.form !== 'marks' && 'describe',
    describe.attentive && 'describeAttentive',
    ...(select.evidence ? (['checkDescribe', 'checkQuestion', 'weighEvidence'] as const) : []),
    describe.samples > 1 && 'merge',
    oracle === 'query+' && 'oracleDescribe',
    select.form === 'per-candidate' && 'judge',
    select.generalised ? 'answerSet' : select.inviteRejection ? 'answerOneOrNone' : 'answerOne',
    select.form === 'marks' ? 'selectMarks' : 'select',
  ]
  return names.filter((name) => name !== false)
}

export function PromptField(props: { settings: PinnedSettings; onChange(settings: PinnedSettings): void }): ReactNode {
  const { settings, onChange } = props
  const [picked, setPicked] = useState<PromptName>()
  const names = promptsInUse(settings)
  const name = names.find((one) => one === picked) ?? (names.at(-1) as PromptName)
  const placeholders = [...new Set(placeholdersOf(DEFAULT_PROMPTS[name]))].map((one) => `{${one}}`)
  return (
    <>
      <Select
        label="Prompt"
        hideLabel
        options={names.map((id) => ({ id, label: id }))}
        value={name}
        onChange={setPicked}
      />
      <TextField
        label="Template"
        hideLabel
        mono
        rows={4}
        description={placeholders.length > 0 && `Filled in for you: ${placeholders.join(', ')}`}
        value={settings.prompts[name]}
        onChange={(template) => onChange({ ...settings, prompts: { ...settings.prompts, [name]: template } })}
      />
    </>
  )
}
