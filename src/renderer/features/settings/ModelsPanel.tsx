import { useMutation, useQuery } from '@tanstack/react-query'
import { Check, Download } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { DownloadState, EmbeddedModel, ModelsFolder } from '../../../contract/models.ts'
import { PROOF_TEXT } from '../../../core/model-facts.ts'
import { orpc } from '../../api.ts'
import {
  Badge,
  Button,
  Dialog,
  ErrorNotice,
  formatBytes,
  JobProgress,
  Loaded,
  Panel,
  PathField,
} from '../../ui/index.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'
import { seenInWords } from './seen-in-words.ts'

const ROLES = { detector: 'Detector', matcher: 'Checking candidates', chat: 'Every chat role', segmenter: 'Masks' }

export function ModelsPanel(): ReactNode {
  const models = useQuery(
    orpc.models.list.queryOptions({
      // A run, or another process, may be downloading too.
      refetchInterval: ({ state }) => (state.data?.some(({ downloading }) => downloading) ? 400 : 3000),
    }),
  )
  const folder = useQuery(orpc.models.folder.queryOptions()).data
  return (
    <Panel
      title="Embedded models"
      description="They run on this machine. A run downloads what it needs, and each file is checked against its hash."
      flush
    >
      <Loaded query={models}>
        {(list) => (
          <ul className="setting-list">
            {list.map((model) => (
              <ModelRow key={model.id} model={model} />
            ))}
            {folder && <FolderRow folder={folder} />}
          </ul>
        )}
      </Loaded>
    </Panel>
  )
}

function ModelRow({ model }: { model: EmbeddedModel & DownloadState }): ReactNode {
  const { id, title, bytes, bytesPresent, ready, downloading, error } = model
  const download = useMutation(orpc.models.download.mutationOptions())
  const action = bytesPresent > 0 ? 'Continue' : 'Download'
  return (
    <li className="stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <div className="row wrap">
            <h3>{title}</h3>
            <span className="muted small">
              {ROLES[model.role]} · {formatBytes(bytes)} · {model.licence} · {model.source}
            </span>
          </div>
          <p className="muted small">
            Training data: {model.trainingData}. It {seenInWords(model)}.
          </p>
          <p className={model.proof === 'real-weights' ? 'muted small' : 'small caution'}>{PROOF_TEXT[model.proof]}.</p>
        </div>
        {ready && !downloading ? (
          <Badge tone="good" icon={Check}>
            Downloaded
          </Badge>
        ) : (
          !downloading && (
            <Button icon={Download} onPress={() => download.mutate({ id })}>
              {action}
            </Button>
          )
        )}
      </div>
      {downloading && <RunningJob kind="download" subject={id} step="Checking the hash" stopLabel="Cancel" />}
      {!downloading && !ready && bytesPresent > 0 && (
        <JobProgress progress={{ step: 'Partly downloaded', done: bytesPresent, total: bytes, download: id }} />
      )}
      <ErrorNotice error={error} />
    </li>
  )
}

function FolderRow({ folder: { path, source } }: { folder: ModelsFolder }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null)
  const close = (): void => setTyped(null)
  const choose = useMutation(orpc.models.chooseFolder.mutationOptions({ onSuccess: close, meta: { showsError: true } }))
  return (
    <li className="row">
      <p className="grow muted small breaks">
        Weights are in <code>{path}</code>
        {source === 'environment' && ', as GROUNDSCOPE_MODELS says'}.
      </p>
      {source !== 'environment' && (
        <Button
          size="small"
          onPress={() => {
            choose.reset()
            setTyped(source === 'chosen' ? path : '')
          }}
        >
          Change folder…
        </Button>
      )}
      {typed !== null && (
        <Dialog
          title="Folder for weights"
          onClose={close}
          onSubmit={() => choose.mutate({ path: typed })}
          actions={
            <>
              {source === 'chosen' && <Button onPress={() => choose.mutate({ path: null })}>Use the default</Button>}
              <Button type="submit" variant="primary" isDisabled={!typed.trim()} isPending={choose.isPending}>
                Use this folder
              </Button>
            </>
          }
        >
          <PathField
            label="Folder"
            kind="folder"
            autoFocus
            description="Each model has a subfolder named by its id. Weights already there are used; nothing is moved."
            value={typed}
            onChange={setTyped}
          />
          <ErrorNotice error={choose.error} />
        </Dialog>
      )}
    </li>
  )
}
