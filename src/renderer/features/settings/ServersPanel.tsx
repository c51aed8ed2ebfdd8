import { useMutation, useQuery } from '@tanstack/react-query'
import { CircleAlert, CircleCheck, KeyRound, Pencil, Plug, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Server, TestStep } from '../../../contract/servers.ts'
import { orpc } from '../../api.ts'
import {
  Badge,
  Button,
  Checkbox,
  ComboBox,
  Dialog,
  explained,
  IconButton,
  Loaded,
  Notice,
  Panel,
  plural,
} from '../../ui/index.ts'
import { ServerDialog } from './ServerDialog.tsx'

const STEP_NAMES: Record<TestStep['step'], string> = { models: 'Model list', chat: 'Chat', image: 'Image' }

export function ServersPanel(): ReactNode {
  const servers = useQuery(orpc.servers.list.queryOptions())
  const [isAdding, setAdding] = useState(false)
  return (
    <Panel
      title="Model servers"
      description="The paper's method needs a large LLM and a vision model. Any server with the OpenAI chat API will do."
      flush
      actions={
        <Button icon={Plus} variant="primary" onPress={() => setAdding(true)}>
          Add a server
        </Button>
      }
    >
      <Loaded query={servers}>
        {(list) => (
          <ul className="setting-list">
            {list.map((server) => (
              <ServerRow key={`${server.id} ${server.baseUrl}`} server={server} />
            ))}
            {list.length === 0 && (
              <li className="muted">
                None yet. Add OpenAI, DeepSeek or OpenRouter with a key, or vLLM, Ollama, llama.cpp or LM Studio on your
                own machine.
              </li>
            )}
          </ul>
        )}
      </Loaded>
      {isAdding && <ServerDialog onClose={() => setAdding(false)} />}
    </Panel>
  )
}

function keyInWords({ keySource, keyVariable }: Server): string {
  return {
    none: 'No key',
    environment: `Key from ${keyVariable}`,
    encrypted: 'Key encrypted by the system',
    memory: 'Key in memory until exit',
  }[keySource]
}

function ServerRow({ server }: { server: Server }): ReactNode {
  const { id, name, baseUrl, models, prices, concurrency, keyProblem } = server
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null)
  const [chosenModel, setModel] = useState<string>()
  const [image, setImage] = useState(false)
  const model = chosenModel ?? server.testedModel ?? ''
  const test = useMutation(orpc.servers.test.mutationOptions())
  const remove = useMutation(orpc.servers.delete.mutationOptions())
  const close = (): void => setDialog(null)
  const facts = [
    models.length > 0 && plural(models.length, 'model'),
    `${plural(concurrency, 'call')} at once`,
    prices.length > 0 && plural(prices.length, 'price'),
  ]
  return (
    <li className="stack" aria-label={name}>
      <div className="row">
        <div className="grow">
          <div className="row">
            <h3 className="truncate">{name}</h3>
            <Badge icon={KeyRound} tone={keyProblem ? 'warning' : 'neutral'}>
              {keyInWords(server)}
            </Badge>
          </div>
          <p className="muted small breaks">
            <code>{baseUrl}</code> · {facts.filter(Boolean).join(' · ')}
          </p>
        </div>
        <IconButton icon={Pencil} label={`Edit ${name}`} onPress={() => setDialog('edit')} />
        <IconButton icon={Trash2} label={`Remove ${name}`} onPress={() => setDialog('remove')} />
      </div>
      {keyProblem && <Notice tone="warning">{explained(server.keyFailure)}</Notice>}
      <div className="row wrap">
        <ComboBox
          label="Model to test"
          hideLabel
          className="test-model"
          placeholder="Model to test"
          options={models}
          value={model}
          onChange={setModel}
        />
        <Button
          icon={Plug}
          isPending={test.isPending}
          onPress={() => test.mutate({ id, model: model.trim() || undefined, image })}
        >
          Test connection
        </Button>
        <Checkbox isSelected={image} onChange={setImage}>
          Also send an image, as to a captioner
        </Checkbox>
      </div>
      <div role="status" className="test-steps">
        {test.data?.map(({ step, ok, detail, problem }) => (
          <p key={step} className={ok ? 'tone-good' : 'tone-bad'}>
            {ok ? <CircleCheck role="img" aria-label="Passed" /> : <CircleAlert role="img" aria-label="Failed" />}
            <strong>{STEP_NAMES[step]}</strong>
            <span className="breaks">{explained({ message: detail, problem })}</span>
          </p>
        ))}
        {test.data?.[0]?.ok && !test.variables.model && (
          <span className="muted">Choose a model and test again to make a small chat call.</span>
        )}
      </div>
      {dialog === 'edit' && <ServerDialog server={server} onClose={close} onSaved={test.reset} />}
      {dialog === 'remove' && (
        <Dialog
          title={`Remove ${name}?`}
          size="small"
          onClose={close}
          actions={
            <>
              <Button autoFocus onPress={close}>
                Cancel
              </Button>
              <Button variant="danger" isPending={remove.isPending} onPress={() => remove.mutate({ id })}>
                Remove
              </Button>
            </>
          }
        >
          <p>Its key and prices are forgotten. Runs made with it stay.</p>
        </Dialog>
      )}
    </li>
  )
}
