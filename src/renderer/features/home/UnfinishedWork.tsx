import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import type { ReviewSet } from '../../../contract/review-sets.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatCount, LinkButton, Panel, plural } from '../../ui/index.ts'
import { useMe } from '../review/use-reviewer.ts'

const SHOWN = 6

interface Task {
  text: string
  verb: string
  href: string
}

function ofRun({ name, status, finished, total, errors, method, retiredMethod }: RunSummary): Task[] {
  const [progress, href] = [`${formatCount(finished)} of ${plural(total, 'sample')}`, routes.runs()]
  if (status === 'running') return [{ text: `${name} is running: ${progress}.`, verb: 'Watch', href }]
  if (!method || retiredMethod) return []
  if (status === 'paused') return [{ text: `${name} is paused at ${progress}.`, verb: 'Open', href }]
  return errors > 0 ? [{ text: `${name} has ${plural(errors, 'error')} to retry.`, verb: 'Open', href }] : []
}

/** A set that somebody else has finished is unfinished only for one who has begun it. */
function ofSet({ id, name, size, reviewers }: ReviewSet, myId: number): Task[] {
  const mine = reviewers.find((reviewer) => reviewer.id === myId)?.reviewed ?? 0
  const isDone =
    mine >= size || (mine === 0 && reviewers.some(({ kind, reviewed }) => kind === 'person' && reviewed >= size))
  const text = `You have reviewed ${formatCount(mine)} of ${plural(size, 'sample')} in ${name}.`
  return isDone ? [] : [{ text, verb: 'Review', href: routes.review(id) }]
}

function ofDataset({ id, name, conflicts, images, missingImages }: DatasetSummary, runs: RunSummary[]): Task[] {
  const first =
    missingImages < images
      ? { text: `${name} is ready for its first run.`, verb: 'New run', href: routes.newRun({ dataset: id }) }
      : { text: `${name} has no run. Link its images, or import predictions.`, verb: 'Open', href: routes.datasets() }
  const settle = {
    text: `${name} has ${plural(conflicts, 'conflict')} of corrections.`,
    verb: 'Settle',
    href: routes.datasets(),
  }
  return [...(conflicts > 0 ? [settle] : []), ...(runs.some(({ datasetId }) => datasetId === id) ? [] : [first])]
}

export function UnfinishedWork({ runs, datasets }: { runs: RunSummary[]; datasets: DatasetSummary[] }): ReactNode {
  const me = useMe()
  const sets = useQuery(orpc.reviewSets.list.queryOptions()).data ?? []
  const tasks = [
    ...runs.flatMap(ofRun),
    ...sets.flatMap((set) => ofSet(set, me.id)),
    ...datasets.flatMap((dataset) => ofDataset(dataset, runs)),
  ]
  if (tasks.length === 0) return null
  return (
    <Panel title="Unfinished work" className="unfinished">
      {tasks.slice(0, SHOWN).map(({ text, verb, href }) => (
        <div key={text} className="row">
          <p className="grow">{text}</p>
          <LinkButton size="small" href={href}>
            {verb}
          </LinkButton>
        </div>
      ))}
      {tasks.length > SHOWN && <p className="muted">And {formatCount(tasks.length - SHOWN)} more.</p>}
    </Panel>
  )
}
