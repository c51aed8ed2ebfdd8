import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { Breakdown, Group, Report } from '../../../contract/analysis.ts'
import { BREAKDOWNS } from '../../../contract/figures.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { valueInWords } from '../../../core/answers/fields.ts'
import { BREAKDOWN_TEXT, type Dimension, groupLabel } from '../../../core/diagnosis/chart-text.ts'
import { range } from '../../../core/scoring/figures.ts'
import { routes } from '../../routes.ts'
import { Button, formatCount, formatPercent, Panel, runColour } from '../../ui/index.ts'
import { RunFigureButton } from '../publish/FigureButton.tsx'
import { CoverageChart } from './CoverageChart.tsx'
import { Misses } from './Misses.tsx'
import { RateBar } from './RateBar.tsx'
import { ThresholdChart } from './ThresholdChart.tsx'

const ROWS_AT_FIRST = 9

export function Breakdowns({ report, breakdown }: { report: Report; breakdown: Breakdown }): ReactNode {
  const dimensions = BREAKDOWNS.filter((name) => breakdown.groups[name].some(({ key }) => key))
  return (
    <div className="breakdowns">
      <Misses report={report} />
      {breakdown.byCoverage.length > 0 && (
        <Panel
          title="Accuracy against coverage"
          description="When only so many of the answers are kept, the highest scores first"
          actions={<RunFigureButton run={report} kind="coverage" />}
        >
          <CoverageChart runId={report.id} points={breakdown.byCoverage} />
        </Panel>
      )}
      {dimensions.map((name) => (
        <Groups
          key={name}
          {...BREAKDOWN_TEXT[name]}
          dimension={name}
          groups={breakdown.groups[name]}
          report={report}
          labelOf={(key) => groupLabel(name, key)}
          filterOf={(key) => ({ [name]: [key] })}
        />
      ))}
      {breakdown.byField.map(({ source, name, groups }) => (
        <Groups
          key={`${source} ${name}`}
          title={`By ${name}`}
          description={`A field of the ${source === 'field' ? 'dataset' : 'predictions'}`}
          field={`${source}.${name}`}
          groups={groups}
          report={report}
          labelOf={valueInWords}
          filterOf={(key) => ({ [source]: [`${name}=${key}`] })}
        />
      ))}
      {report.pointAccuracy === null && (
        <Panel
          title="By IoU threshold"
          description="A point opens the samples that reach it"
          actions={<RunFigureButton run={report} kind="threshold" />}
        >
          <ThresholdChart runId={report.id} points={breakdown.byThreshold} />
        </Panel>
      )}
    </div>
  )
}

interface GroupsProps {
  title: string
  description: string
  dimension?: Dimension
  field?: string
  groups: Group[]
  report: Report
  labelOf(key: string): string
  filterOf(key: string): SampleFilter
}

function Groups({ title, description, dimension, field, groups, report, labelOf, filterOf }: GroupsProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const countOf = ({ key, scored }: Group): string => {
    const coverage = dimension === 'split' ? report.splits.find(({ split }) => (split ?? '') === key) : undefined
    return `${formatCount(scored)}${coverage && !coverage.complete ? ` of ${formatCount(coverage.fullSize)}` : ''}`
  }
  return (
    <Panel
      title={title}
      description={description}
      actions={<RunFigureButton run={report} kind={dimension ?? 'field'} field={field} />}
    >
      <div className="bars">
        {groups.slice(0, showsAll ? undefined : ROWS_AT_FIRST).map((group) => (
          <Link
            key={group.key}
            className="bar-row"
            title={`${formatCount(group.correct)} of ${formatCount(group.scored)} correct; 95% interval ${range(group.interval)}`}
            href={routes.browse({ run: report.id, ...filterOf(group.key) })}
          >
            <span className="truncate">{labelOf(group.key)}</span>
            <RateBar rate={group} colour={runColour(report.id)} />
            <span className="number">{formatPercent(group.accuracy)}</span>
            <span className="number muted small">{countOf(group)}</span>
          </Link>
        ))}
      </div>
      {groups.length > ROWS_AT_FIRST && (
        <div>
          <Button size="small" variant="quiet" onPress={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${groups.length}`}
          </Button>
        </div>
      )}
    </Panel>
  )
}
