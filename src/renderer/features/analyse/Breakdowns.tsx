import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { Breakdown, Group, Report } from '../../../contract/analysis.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { LENGTH_LABELS, SIZE_LABELS } from '../../../core/analysis/buckets.ts'
import { range } from '../../../core/analysis/figures.ts'
import { valueInWords } from '../../../core/answers/fields.ts'
import { routes } from '../../routes.ts'
import { Button, formatCount, formatPercent, Panel } from '../../ui/index.ts'
import { CoverageChart } from './CoverageChart.tsx'
import { Misses } from './Misses.tsx'
import { RateBar } from './RateBar.tsx'
import { ThresholdChart } from './ThresholdChart.tsx'

type Dimension = keyof Breakdown['groups']

const DIMENSIONS: Record<Dimension, { title: string; description: string; labels?: Record<string, string> }> = {
  split: { title: 'By split', description: 'Accuracy, its 95% interval and the samples scored' },
  category: { title: 'By category', description: 'The most frequent first; a pale bar rests on one image' },
  size: { title: 'By target size', description: "The true box's share of the image", labels: SIZE_LABELS },
  length: { title: 'By expression length', description: 'In words', labels: LENGTH_LABELS },
  wording: {
    title: 'By kind of wording',
    description: 'Found by word lists; an expression may have several kinds, or none',
    labels: { position: 'Position', colour: 'Colour', order: 'Order', relation: 'Relation' },
  },
}

const ROWS_AT_FIRST = 9

export function Breakdowns({ report, breakdown }: { report: Report; breakdown: Breakdown }): ReactNode {
  const dimensions = (Object.keys(DIMENSIONS) as Dimension[]).filter((name) =>
    breakdown.groups[name].some(({ key }) => key),
  )
  return (
    <div className="breakdowns">
      <Misses report={report} />
      {breakdown.byCoverage.length > 0 && (
        <Panel
          title="Accuracy against coverage"
          description="When only so many of the answers are kept, the highest scores first"
        >
          <CoverageChart points={breakdown.byCoverage} />
        </Panel>
      )}
      {dimensions.map((name) => (
        <Groups
          key={name}
          {...DIMENSIONS[name]}
          dimension={name}
          groups={breakdown.groups[name]}
          report={report}
          labelOf={(key) => DIMENSIONS[name].labels?.[key] ?? (key || 'None')}
          filterOf={(key) => ({ [name]: [key] })}
        />
      ))}
      {breakdown.byField.map(({ source, name, groups }) => (
        <Groups
          key={`${source} ${name}`}
          title={`By ${name}`}
          description={`A field of the ${source === 'field' ? 'dataset' : 'predictions'}`}
          groups={groups}
          report={report}
          labelOf={valueInWords}
          filterOf={(key) => ({ [source]: [`${name}=${key}`] })}
        />
      ))}
      {report.pointAccuracy === null && (
        <Panel title="By IoU threshold" description="A point opens the samples that reach it">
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
  groups: Group[]
  report: Report
  labelOf(key: string): string
  filterOf(key: string): SampleFilter
}

function Groups({ title, description, dimension, groups, report, labelOf, filterOf }: GroupsProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const countOf = ({ key, scored }: Group): string => {
    const coverage = dimension === 'split' ? report.splits.find(({ split }) => (split ?? '') === key) : undefined
    return `${formatCount(scored)}${coverage && !coverage.complete ? ` of ${formatCount(coverage.fullSize)}` : ''}`
  }
  return (
    <Panel title={title} description={description}>
      <div className="bars">
        {groups.slice(0, showsAll ? undefined : ROWS_AT_FIRST).map((group) => (
          <Link
            key={group.key}
            className="bar-row"
            title={`${formatCount(group.correct)} of ${formatCount(group.scored)} correct; 95% interval ${range(group.interval)}`}
            href={routes.browse({ run: report.id, ...filterOf(group.key) })}
          >
            <span className="truncate">{labelOf(group.key)}</span>
            <RateBar rate={group} />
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
