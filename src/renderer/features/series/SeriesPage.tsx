import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query'
import { ArrowLeft, RefreshCw } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { useLocation, useParams } from 'wouter'
import { curveChart, curvesChart, replyCharts } from '../../../charts/series-charts.ts'
import type { SeriesReport, SeriesRequest } from '../../../contract/series.ts'
import { storyOf } from '../../../contract/series-text.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import { Button, ErrorNotice, formatCount, IconButton, Loaded, Page, Panel, plural, Select } from '../../ui/index.ts'
import { ImportSeriesDialog } from '../datasets/ImportSeriesDialog.tsx'
import { PageButton } from '../export/PageButton.tsx'
import { useRuns } from '../runs/use-runs.ts'
import { ChartPanel } from './ChartPanel.tsx'
import { Histories } from './Histories.tsx'
import { StepsTable } from './StepsTable.tsx'
import './series.css'

export function SeriesPage(): ReactNode {
  const request = { seriesId: Number(useParams().id), since: useUrlFilter().since }
  const [, navigate] = useLocation()
  const [chosenBy, setBy] = useState<string>()
  const [isImporting, setImporting] = useState(false)
  const query = useQuery(orpc.series.report.queryOptions({ input: request }))
  const report = query.data
  const by = (report?.breakdowns.find((each) => each.by === chosenBy) ?? report?.breakdowns[0])?.by
  useNewCheckpoints(request.seriesId, report)

  return (
    <Page
      title={report?.name ?? 'Series'}
      leading={<IconButton icon={ArrowLeft} label="Back to the runs" onPress={() => navigate(routes.runs())} />}
      toolbar={
        report && (
          <>
            <span className="muted small">
              {plural(report.allSteps.length, 'checkpoint')} on {report.dataset}
            </span>
            <Select
              label="Steps"
              hideLabel
              className="series-picker"
              options={report.allSteps.map((step, at) => ({
                id: step,
                label: at === 0 ? 'All steps' : `From step ${formatCount(step)} on`,
              }))}
              value={report.steps[0]?.step}
              onChange={(step) => navigate(routes.series(report.id, step === report.allSteps[0] ? undefined : step))}
            />
          </>
        )
      }
      actions={
        report && (
          <>
            <Button icon={RefreshCw} onPress={() => setImporting(true)}>
              Add new checkpoints
            </Button>
            <PageButton subject={{ ...request, by }} />
          </>
        )
      }
    >
      <Loaded query={query}>{(loaded) => <Series report={loaded} request={request} by={by} onBy={setBy} />}</Loaded>
      {isImporting && report && <ImportSeriesDialog series={report} onClose={() => setImporting(false)} />}
    </Page>
  )
}

/** A training script may add one at any time. */
function useNewCheckpoints(seriesId: number, report: SeriesReport | undefined): void {
  const client = useQueryClient()
  const listed = useRuns().data?.filter(({ series }) => series?.id === seriesId).length
  const known = report?.allSteps.length
  useEffect(() => {
    if (listed && known && listed !== known) void client.invalidateQueries({ queryKey: orpc.series.key() })
  }, [client, listed, known])
}

interface Props {
  report: SeriesReport
  request: SeriesRequest
  by: string | undefined
  onBy(by: string): void
}

function Series({ report, request, by, onBy }: Props): ReactNode {
  const replies = useQuery(orpc.series.replies.queryOptions({ input: request }))
  const ofReplies = replies.data ? replyCharts(report, replies.data) : []
  return (
    <>
      <Panel title="What training changed">
        <ul className="series-story">
          {storyOf(report, replies.data).map((sentence) => (
            <li key={sentence}>{sentence}</li>
          ))}
        </ul>
        {report.notes.map((note) => (
          <p key={note} className="small caution">
            {note}
          </p>
        ))}
        <ErrorNotice error={replies.error} />
      </Panel>
      {report.samples > 0 && (
        <>
          <div className="columns">
            <ChartPanel chart={curveChart(report)} name={report.name} />
            {by && <Curves report={report} request={request} by={by} onBy={onBy} />}
          </div>
          {ofReplies.length > 0 && (
            <div className="columns series-replies">
              {ofReplies.map((chart) => (
                <ChartPanel key={chart.title} chart={chart} name={report.name} />
              ))}
            </div>
          )}
          {report.steps.length > 1 && <Histories report={report} />}
          <StepsTable report={report} replies={replies.data} />
        </>
      )}
    </>
  )
}

function Curves({ report, request, by, onBy }: Props & { by: string }): ReactNode {
  const input = { ...request, by }
  const curves = useQuery(orpc.series.curves.queryOptions({ input, placeholderData: keepPreviousData }))
  return (
    <Loaded query={curves}>
      {(loaded) =>
        // Those of the steps that were shown before may still be here.
        loaded.groups[0]?.steps.length === report.steps.length && (
          <ChartPanel chart={curvesChart(report, loaded)} name={report.name}>
            <Select
              label="Group by"
              hideLabel
              className="series-picker"
              options={report.breakdowns.map((each) => ({ id: each.by, label: each.label }))}
              value={by}
              onChange={onBy}
            />
          </ChartPanel>
        )
      }
    </Loaded>
  )
}
