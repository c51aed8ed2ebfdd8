import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Server } from '../../../contract/servers.ts'
import { sameServer } from '../../../core/config/roles.ts'
import { EMBEDDED_CHAT_MODEL, type RoleSettings } from '../../../core/config/settings.ts'
import { priceOf } from '../../../core/runs/server-terms.ts'
import { api, orpc } from '../../api.ts'
import { ComboBox, explained, Select } from '../../ui/index.ts'
import { ServerDialog } from './ServerDialog.tsx'
import './settings.css'

const EMBEDDED = 'embedded'
const ADD = 'add'

interface ModelPickerProps {
  label: string
  description?: string
  value: RoleSettings
  /** A role's settings, with the server's calls at once and the model's price. The engine finds the key by the address. */
  onChange(value: RoleSettings): void
}

function roleOn(server: Server): RoleSettings {
  const model = server.testedModel ?? (server.models.length === 1 ? (server.models[0] as string) : '')
  return { baseUrl: server.baseUrl, model, concurrency: server.concurrency, ...priceOf(server, model) }
}

/** The embedded chat model, or a model on a saved server. */
export function ModelPicker({ label, description, value, onChange }: ModelPickerProps): ReactNode {
  const servers = useQuery(orpc.servers.list.queryOptions()).data ?? []
  const [isAdding, setAdding] = useState(false)
  const server = servers.find(({ baseUrl }) => sameServer(baseUrl, value.baseUrl))
  const options = [
    { id: EMBEDDED, label: 'Embedded (SmolVLM)', description: 'Small; runs on this machine' },
    ...servers.map(({ baseUrl, name }) => ({ id: baseUrl, label: name, description: baseUrl })),
    ...(value.baseUrl && !server ? [{ id: value.baseUrl, label: value.baseUrl, description: 'From the config' }] : []),
    { id: ADD, label: 'Add a server…' },
  ]
  const chooseServer = (id: string): void => {
    const chosen = servers.find(({ baseUrl }) => baseUrl === id)
    if (id === ADD) setAdding(true)
    else if (id === EMBEDDED) onChange({ baseUrl: null, model: EMBEDDED_CHAT_MODEL })
    else if (chosen && chosen !== server) onChange(roleOn(chosen))
  }
  const chooseModel = (model: string): void => {
    const { price, ...rest } = value
    if (model !== value.model) onChange({ ...rest, model, ...priceOf(server, model) })
  }
  const chooseAdded = async (id: number): Promise<void> => {
    const added = (await api.servers.list()).find((saved) => saved.id === id)
    if (added) onChange(roleOn(added))
  }
  return (
    <div className="model-picker">
      <Select
        label={label}
        options={options}
        value={server?.baseUrl ?? value.baseUrl ?? EMBEDDED}
        onChange={chooseServer}
      />
      {value.baseUrl && (
        <ComboBox
          label={`${label} model`}
          options={server?.models ?? []}
          value={value.model ?? ''}
          onChange={chooseModel}
          placeholder="Choose or type a model"
        />
      )}
      {description && <p className="field-description">{description}</p>}
      {server?.keyProblem && !value.apiKeyEnv && <p className="field-error">{explained(server.keyFailure)}</p>}
      {isAdding && <ServerDialog onClose={() => setAdding(false)} onSaved={chooseAdded} />}
    </div>
  )
}
