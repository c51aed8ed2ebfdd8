import type { ReactNode } from 'react'
import type { Settings } from '../../../core/config/settings.ts'
import { TextField } from '../../ui/index.ts'
import { AnswerFields } from './AnswerFields.tsx'

type Agent = Settings['agent']

export function AgentFields({ value, onChange }: { value: Agent; onChange(agent: Agent): void }): ReactNode {
  return (
    <>
      <TextField
        label="Agent's address"
        mono
        placeholder="http://127.0.0.1:8100"
        value={value.url ?? ''}
        onChange={(url) => onChange({ ...value, url: url.trim() || null, identity: undefined })}
      />
      <AnswerFields value={value} undeclared="Pixels, as its fields say" onChange={onChange} />
    </>
  )
}
