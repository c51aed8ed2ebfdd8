import { useQuery } from '@tanstack/react-query'
import { LayoutGrid } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { changeChart } from '../../../charts/series-charts.ts'
import { filterFromText, type SampleFilter } from '../../../contract/filter.ts'
import { LEADS_TEXT } from '../../../contract/finding-text.ts'
import type { SeriesFinding, SeriesReport } from '../../../contract/series.ts'
import { detailsOfChange } from '../../../contract/series-text.ts'
import { HISTORIES, HISTORY_TEXT, type History } from '../../../core/series/history.ts'
import { spread } from '../../../core/series/steps.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Checkbox, formatCount, LinkButton, Loaded, Panel, Tabs } from '../../ui/index.ts'
import { answerMarks } from '../../viewer/BoxMark.tsx'
import { SampleCards } from '../analyse/SampleCards.tsx'
import { ChartView } from '../charts/ChartView.tsx'
import { StepMark } from './StepMark.tsx'

/** Under a thumbnail. */
const MOST_MARKS = 10

export function Histories({ report }: { report: SeriesReport }): ReactNode {
  const { id, steps, readable } = report
  const [countsAll, setCountsAll] = useState(false)
  const [history, setHistory] = useState<History>('learned')
  const part = countsAll ? null : readable
  const since = part?.since ?? report.filter.since
  const filter = { ...report.filter, since, run: steps.at(-1)?.runId }
  const found = useQuery(orpc.series.findings.queryOptions({ input: { seriesId: id, since } }))

  const tabs = HISTORIES.map((kind) => ({
    id: kind,
    label: `${HISTORY_TEXT[kind].label} ${formatCount((part ?? report).histories[kind])}`,
    content: <Samples report={report} filter={{ ...filter, history: [kind] }} meaning={HISTORY_TEXT[kind].meaning} />,
  }))
  const listOf = (findings: SeriesFinding[]): ReactNode =>
    findings.map((finding) => <Finding key={finding.filter} report={report} finding={finding} />)

  return (
    <Panel
      title="What was learned and forgotten"
      description={`From step ${formatCount(since ?? steps[0]?.step)} on${part ? ', where nearly all replies can be read' : ''}`}
      actions={
        readable && (
          <Checkbox isSelected={countsAll} onChange={setCountsAll}>
            Count from step {formatCount(steps[0]?.step)}
          </Checkbox>
        )
      }
    >
      <Loaded query={found}>
        {({ findings, leads, summary }) => (
          <>
            {listOf(findings)}
            <p className="muted">{summary}</p>
            {leads.length > 0 && (
              <details className="series-leads">
                <summary className="muted">{LEADS_TEXT}</summary>
                {listOf(leads)}
              </details>
            )}
          </>
        )}
      </Loaded>
      <Tabs<History> label="Histories" tabs={tabs} value={history} onChange={setHistory} />
    </Panel>
  )
}

function Finding({ report, finding }: { report: SeriesReport; finding: SeriesFinding }): ReactNode {
  const filter = { ...filterFromText(finding.filter), dataset: report.datasetId, run: report.steps.at(-1)?.runId }
  return (
    <div className="columns series-finding">
      <div>
        <p>{finding.sentence}</p>
        <p className="muted small">
          {detailsOfChange(finding).join(' · ')} · <Link href={routes.browse(filter)}>Open the samples</Link>
        </p>
      </div>
      <ChartView chart={changeChart(report, finding)} />
    </div>
  )
}

function Samples({
  report,
  filter,
  meaning,
}: {
  report: SeriesReport
  filter: SampleFilter
  meaning: string
}): ReactNode {
  const ids = useQuery(orpc.series.samples.queryOptions({ input: { filter } }))
  const steps = spread(
    report.steps.filter(({ step }) => step >= (filter.since ?? 0)),
    MOST_MARKS,
  )
  return (
    <div className="series-samples">
      <Loaded query={ids}>
        {(sampleIds) =>
          sampleIds.length === 0 ? (
            <p className="muted">No sample has this history.</p>
          ) : (
            <SampleCards
              sampleIds={sampleIds}
              runIds={steps.map(({ runId }) => runId)}
              hrefOf={(id) => routes.seriesSample(report.id, id, filter)}
              boxesOf={({ results }) => answerMarks(results.at(-1), filter.run ?? 0, 0)}
              footOf={({ results }) =>
                steps.map(({ step }, at) => <StepMark key={step} step={step} correct={results[at]?.correct} />)
              }
            >
              <LinkButton size="small" icon={LayoutGrid} href={routes.browse(filter)}>
                Open in the grid
              </LinkButton>
              <span className="muted small">{meaning}. The dashed box is the last step's.</span>
            </SampleCards>
          )
        }
      </Loaded>
    </div>
  )
}
