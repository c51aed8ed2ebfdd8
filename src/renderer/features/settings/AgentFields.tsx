import type { ReactNode } from 'react'
import type { Settings } from '../../../core/agent/settings.ts'
import { TextField } from '../../ui/index.ts'

type Agent = Settings['agent']

export function AgentFields({ value, onChange }: { value: Agent; onChange(agent: Agent): void }): ReactNode {
  return (
    <>
      <TextField
        label="Agent's address"
        mono
        placeholder="http://127.0.0.1:8100"
        value={value.url ?? ''}
        onChange={(url) => onChange({ ...value, url: url.trim() || null })}
      />
      <TextField
        label="Agent's version"
        description="Replies are stored under this name, or else the address. Change it when the agent changes."
        placeholder="my-agent-v1"
        value={value.identity ?? ''}
        onChange={(identity) => onChange({ ...value, identity: identity || undefined })}
      />
    </>
  )
}
