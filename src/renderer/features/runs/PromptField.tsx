import { type ReactNode, useState } from 'react'
import { placeholdersOf } from '../../../core/config/prompts.ts'
import type { PinnedSettings, PromptName } from '../../../core/config/settings.ts'
import { planOfDraft } from '../../../core/methods/plan.ts'
import { PROMPTS } from '../../../core/methods/schema.ts'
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
    names.findLast((one) => settings.prompts[one] !== PROMPTS[one].text) ??
    names.at(-1)
  if (!name) return <p className="muted small">This config uses no prompt.</p>
  const placeholders = [...new Set(placeholdersOf(PROMPTS[name].text))].map((one) => `{${one}}`)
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
