import { type ReactNode, useState } from 'react'
import { DEFAULT_PROMPTS, type PromptName, placeholdersOf } from '../../../core/config/prompts.ts'
import type { PinnedSettings } from '../../../core/config/settings.ts'
import { planOfDraft } from '../../../core/methods/plan.ts'
import { Select, TextField } from '../../ui/index.ts'

interface Props {
  settings: PinnedSettings
  showsLabel?: boolean
  onChange(settings: PinnedSettings): void
}

export function PromptField({ settings, showsLabel, onChange }: Props): ReactNode {
  const [picked, setPicked] = useState<PromptName>()
  const names = planOfDraft(settings).prompts
  const name =
    names.find((one) => one === picked) ??
    names.findLast((one) => settings.prompts[one] !== DEFAULT_PROMPTS[one]) ??
    names.at(-1)
  if (!name) return <p className="muted small">These settings use no prompt.</p>
  const placeholders = [...new Set(placeholdersOf(DEFAULT_PROMPTS[name]))].map((one) => `{${one}}`)
  return (
    <>
      <Select
        label="Prompt"
        hideLabel={!showsLabel}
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
        onChange={(template) => {
          setPicked(name)
          onChange({ ...settings, prompts: { ...settings.prompts, [name]: template } })
        }}
      />
    </>
  )
}
