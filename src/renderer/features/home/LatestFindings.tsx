import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import type { DatasetSummary } from '../../../contract/datasets.ts'
import { filterFromText } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { storyOf } from '../../../contract/series-text.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatPercent, LinkButton, Loaded, Panel, plural } from '../../ui/index.ts'
import { type Entry, entriesOf } from '../runs/list/entries.ts'
import { RunBadges } from '../runs/RunBadges.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'

const RUNS_SHOWN = 3
const SENTENCES_SHOWN = 3

/** Of the newest finished runs. A trial or an oracle says nothing of a model. */
export function LatestFindings({ runs, datasets }: { runs: RunSummary[]; datasets: DatasetSummary[] }): ReactNode {
  const finished = runs.filter(
    (run) => run.status === 'done' && !run.failed && !run.oracle && !run.trial && !run.chosenBy,
  )
  const latest = entriesOf(finished, datasets).slice(0, RUNS_SHOWN)
  if (latest.length === 0) return null
  return (
    <Panel title="Latest findings">
      {latest.map((entry) => (
        <Latest key={entry.key} entry={entry} />
      ))}
    </Panel>
  )
}

function Latest({ entry: { name, dataset, run, checkpoints } }: { entry: Entry }): ReactNode {
  const { id, series, datasetId, accuracy, scored, correct } = run
  const href = series ? routes.series(series.id) : routes.analyse(id)
  const facts = checkpoints
    ? plural(checkpoints.length, 'checkpoint')
    : scored > 0
      ? formatPercent(accuracy)
      : 'Unscored'
  return (
    <article className="latest" aria-label={name}>
      <div className="row">
        <RunSwatch runId={id} />
        <h3 className="truncate" title={name}>
          {name}
        </h3>
        <RunBadges run={run} hidesDone />
        <span className="muted truncate grow">
          {facts} on {dataset}
        </span>
        {!series && scored > correct && (
          <LinkButton size="small" href={routes.browse({ dataset: datasetId, run: id, verdict: ['wrong'] })}>
            Review {plural(scored - correct, 'failure')}
          </LinkButton>
        )}
        <LinkButton size="small" href={href}>
          {series ? 'What changed' : 'Analyse'}
        </LinkButton>
      </div>
      {series ? <OfSeries key={checkpoints?.length} seriesId={series.id} /> : <OfRun run={run} />}
    </article>
  )
}

function OfRun({ run: { id, datasetId } }: { run: RunSummary }): ReactNode {
  const query = useQuery(orpc.findings.search.queryOptions({ input: { runId: id } }))
  return (
    <Loaded query={query}>
      {({ findings, summary }) =>
        findings.length === 0 ? (
          <p className="muted">{summary}</p>
        ) : (
          <ul>
            {findings.slice(0, SENTENCES_SHOWN).map(({ sentence, filter }) => (
              <li key={sentence}>
                <Link href={routes.browse({ ...filterFromText(filter), dataset: datasetId, run: id })}>{sentence}</Link>
              </li>
            ))}
          </ul>
        )
      }
    </Loaded>
  )
}

function OfSeries({ seriesId }: { seriesId: number }): ReactNode {
  const query = useQuery(orpc.series.report.queryOptions({ input: { seriesId } }))
  return (
    <Loaded query={query}>
      {(report) => (
        <ul>
          {storyOf(report)
            .slice(0, SENTENCES_SHOWN)
            .map((sentence) => (
              <li key={sentence}>
                <Link href={routes.series(seriesId)}>{sentence}</Link>
              </li>
            ))}
        </ul>
      )}
    </Loaded>
  )
}
