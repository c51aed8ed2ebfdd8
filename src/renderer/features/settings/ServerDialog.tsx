import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { type Server, type ServerDraft, serverDraftSchema, type TestStep } from '../../../contract/servers.ts'
import { sameServer } from '../../../core/config/roles.ts'
import { api, orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, Notice, NumberField, Select, TextField, useToast } from '../../ui/index.ts'
import { PriceRows } from './PriceRows.tsx'
import { PRESETS, type Preset } from './presets.ts'
import './settings.css'

interface Form extends Omit<ServerDraft, 'key'> {
  keySource: ServerDraft['key']['source']
  keyVariable: string
  typedKey: string
}

const KEY_SOURCES = [
  { id: 'none', label: 'None needed' },
  { id: 'environment', label: 'From the environment' },
  { id: 'typed', label: 'Typed here' },
] as const

function formOfPreset({ name, baseUrl, keyVariable = '', concurrency }: Preset): Form {
  const keySource = keyVariable ? 'environment' : 'none'
  return { name: baseUrl && name, baseUrl, concurrency, prices: [], keySource, keyVariable, typedKey: '' }
}

function formOfServer({ name, baseUrl, concurrency, prices, keySource, keyVariable }: Server): Form {
  return {
    name,
    baseUrl,
    concurrency,
    prices,
    typedKey: '',
    keySource: keySource === 'encrypted' || keySource === 'memory' ? 'typed' : keySource,
    keyVariable: keyVariable ?? '',
  }
}

function draftOf({ keySource: source, keyVariable, typedKey, ...rest }: Form): ServerDraft {
  const parsed = serverDraftSchema.safeParse({
    ...rest,
    key: { source, variable: keyVariable, value: typedKey || undefined },
  })
  if (parsed.success) return parsed.data
  const faults = parsed.error.issues.map(({ path, message }) =>
    path[0] === 'baseUrl' ? `The address is not valid: ${message}.` : message,
  )
  throw new Error([...new Set(faults)].join('\n'))
}

function isUnencrypted(baseUrl: string): boolean {
  const url = URL.parse(baseUrl)
  return url?.protocol === 'http:' && !/^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)
}

interface ServerDialogProps {
  /** The one to edit. Without it, the dialog adds a server. */
  server?: Server
  onClose(): void
  onSaved?(id: number): unknown
}

export function ServerDialog({ server, onClose, onSaved }: ServerDialogProps): ReactNode {
  const toast = useToast()
  const hasKeychain = useQuery(orpc.system.info.queryOptions()).data?.hasKeychain
  const [preset, setPreset] = useState(PRESETS[0])
  const [form, setForm] = useState(() => (server ? formOfServer(server) : formOfPreset(preset)))
  const change = (part: Partial<Form>): void => setForm((before) => ({ ...before, ...part }))
  const save = useMutation({
    meta: { showsError: true },
    // The typed key should not outlive the dialog in the query client.
    gcTime: 0,
    async mutationFn(): Promise<{ id: number; listing: TestStep | undefined }> {
      const { id } = await api.servers.save({ ...draftOf(form), id: server?.id })
      const [listing] = await api.servers.test({ id })
      return { id, listing }
    },
    async onSuccess({ id, listing }) {
      toast(`Saved ${form.name}. ${listing?.detail}`, { tone: listing?.ok ? 'neutral' : 'bad' })
      await onSaved?.(id)
      onClose()
    },
  })
  const choosePreset = (name: string): void => {
    const chosen = PRESETS.find((one) => one.name === name) ?? preset
    setPreset(chosen)
    setForm(formOfPreset(chosen))
  }
  const changeAddress = (baseUrl: string): void => {
    const before = server ?? preset
    const isMoved = URL.parse(baseUrl)?.origin !== URL.parse(before.baseUrl)?.origin
    // Otherwise a new address under the OpenAI preset would be sent the user's OpenAI key unnoticed.
    change({ baseUrl, ...(isMoved && form.keyVariable === before.keyVariable && { keyVariable: '' }) })
  }
  const hadTypedKey = server?.keySource === 'encrypted' || server?.keySource === 'memory'
  const keepsKey = hadTypedKey && !server.keyProblem && sameServer(server.baseUrl, form.baseUrl.trim())

  return (
    <Dialog
      title={server ? `Edit ${server.name}` : 'Add a server'}
      onClose={onClose}
      onSubmit={save.mutate}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            Save and connect
          </Button>
        </>
      }
    >
      <div className="field-pair">
        {!server && (
          <Select
            label="Preset"
            options={PRESETS.map(({ name }) => ({ id: name, label: name }))}
            value={preset.name}
            onChange={choosePreset}
          />
        )}
        <TextField label="Name" isRequired value={form.name} onChange={(name) => change({ name })} />
      </div>
      <TextField
        label="Address"
        mono
        isRequired
        placeholder="http://127.0.0.1:8000/v1"
        description={server ? undefined : preset.hint}
        value={form.baseUrl}
        onChange={changeAddress}
      />
      <div className="field-pair">
        <Select
          label="Key"
          options={KEY_SOURCES}
          value={form.keySource}
          onChange={(keySource) => change({ keySource })}
        />
        {form.keySource === 'environment' && (
          <TextField
            label="Variable"
            mono
            isRequired
            value={form.keyVariable}
            onChange={(keyVariable) => change({ keyVariable })}
          />
        )}
        {form.keySource === 'typed' && (
          <TextField
            label="API key"
            type="password"
            autoComplete="off"
            isRequired={!keepsKey}
            placeholder={keepsKey ? 'Leave empty to keep the saved key' : undefined}
            value={form.typedKey}
            onChange={(typedKey) => change({ typedKey })}
          />
        )}
      </div>
      {form.keySource === 'environment' && (
        <p className="field-description">Set it before Groundscope starts. Only its name is saved.</p>
      )}
      {form.keySource === 'typed' && (
        <p className="field-description">
          {hasKeychain
            ? "The system's keychain encrypts it."
            : 'There is no keychain here, so the key is held in memory until Groundscope exits.'}{' '}
          It goes to this address only; change the address and you must type it again.
        </p>
      )}
      {form.keySource !== 'none' && isUnencrypted(form.baseUrl) && (
        <Notice tone="warning">This address is plain http, so the key crosses the network unencrypted.</Notice>
      )}
      <NumberField
        label="Calls at once"
        className="short-field"
        description="A run lowers this by itself when the server limits its rate."
        isRequired
        isWhole
        min={1}
        max={1024}
        value={form.concurrency || undefined}
        onChange={(concurrency = 0) => change({ concurrency })}
      />
      <PriceRows models={server?.models ?? []} value={form.prices} onChange={(prices) => change({ prices })} />
      <ErrorNotice error={save.error} />
    </Dialog>
  )
}
