import { useQuery } from '@tanstack/react-query'
import { History } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { PromptUse, PromptVersion } from '../../../contract/prompts.ts'
import { projectionText } from '../../../core/comparison/trial.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Badge, Button, Dialog, EmptyState, formatPercent, Loaded, plural, Tabs } from '../../ui/index.ts'
import { RunSwatch } from './RunSwatch.tsx'
import './runs.css'

export function PromptHistoryButton(): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={History} onPress={() => setOpen(true)}>
        Prompts
      </Button>
      {isOpen && <PromptHistory onClose={() => setOpen(false)} />}
    </>
  )
}

function PromptHistory({ onClose }: { onClose(): void }): ReactNode {
  const histories = useQuery(orpc.analysis.prompts.queryOptions({ gcTime: 0 }))
  return (
    <Dialog title="History of the prompts" size="large" onClose={onClose}>
      <Loaded query={histories}>
        {(all) =>
          all.length > 0 ? (
            <Tabs
              label="Prompt"
              tabs={all.map(({ name, versions }) => ({
                id: name,
                label: name,
                content: versions.toReversed().map((version) => <Version key={version.number} {...version} />),
              }))}
            />
          ) : (
            <EmptyState icon={History} title="No run has changed a prompt yet">
              Edit one under What if on a failure, or choose Try a change on a run.
            </EmptyState>
          )
        }
      </Loaded>
    </Dialog>
  )
}

const MARKS = { added: 'ins', removed: 'del' } as const

function Version({ number, from, diff, runs }: PromptVersion): ReactNode {
  const title = from === null ? 'The default' : `Version ${number}`
  return (
    <section className="prompt-version" aria-label={title}>
      <h3>
        {title}{' '}
        {from !== null && <span className="muted small">against {from ? `version ${from}` : 'the default'}</span>}
      </h3>
      <pre>
        {diff.map(({ text, change }, place) => {
          const Mark = change ? MARKS[change] : 'span'
          // biome-ignore lint/suspicious/noArrayIndexKey: a diff's parts never move
          return <Mark key={place}>{text}</Mark>
        })}
      </pre>
      <div className="stack">
        {runs.map((run) => (
          <Result key={run.id} {...run} />
        ))}
        {runs.length === 0 && <p className="muted">No run has used it.</p>}
      </div>
    </section>
  )
}

function Result({ id, name, accuracy, scored, labels, projected }: PromptUse): ReactNode {
  return (
    <div>
      <div className="row">
        <RunSwatch runId={id} />
        <Link
          className="truncate"
          title={name}
          href={projected ? routes.compare([id, projected.baseId]) : routes.analyse(id)}
        >
          {name}
        </Link>
      </div>
      <p className="small">
        {projected
          ? `Projected ${projectionText(projected)} against ${projected.base}`
          : scored > 0
            ? `${formatPercent(accuracy)} of ${plural(scored, 'sample')}`
            : 'Nothing scored'}{' '}
        {!projected && labels.length > 0 && <Badge tone="warning">{labels.join(', ')}</Badge>}
      </p>
    </div>
  )
}
