import { useQuery } from '@tanstack/react-query'
import type { CSSProperties, ReactNode } from 'react'
import { Link } from 'wouter'
import type { Chart } from '../../../contract/figures.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import type { Tag, TagCount } from '../../../contract/review.ts'
import { BLAMES } from '../../../core/scoring/score.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { BLAME_TEXT, formatCount, LinkButton, Loaded, Panel, plural, Swatch } from '../../ui/index.ts'
import { useTags } from './use-tagging.ts'
import './review.css'

interface ChartColumn {
  label: string
  filter: SampleFilter
  holds(count: TagCount): boolean
}

const COLUMNS: readonly ChartColumn[] = [
  ...BLAMES.map((blame) => ({
    label: BLAME_TEXT[blame].label,
    filter: { blame: [blame] },
    holds: (count: TagCount) => count.verdict === 'wrong' && count.blame === blame,
  })),
  { label: 'Correct', filter: { verdict: ['correct'] }, holds: ({ verdict }) => verdict === 'correct' },
  { label: 'Unscored', filter: { verdict: ['unscored', 'pending'] }, holds: ({ verdict }) => verdict === 'unscored' },
]

const TITLE = 'Tags against blame'

const sum = (some: readonly TagCount[]): number => some.reduce((total, { count }) => total + count, 0)

/** The tags in use, the most frequent first, and the columns that hold any. */
function useGrid(counts: readonly TagCount[]): { columns: ChartColumn[]; rows: { tag: Tag; own: TagCount[] }[] } {
  const rows = useTags()
    .map((tag) => ({ tag, own: counts.filter(({ tagId }) => tagId === tag.id) }))
    .filter(({ own }) => own.length > 0)
    .sort((a, b) => sum(b.own) - sum(a.own))
  return { columns: COLUMNS.filter(({ holds }) => counts.some(holds)), rows }
}

export function TagsAgainstBlame({
  runId,
  actionsFor,
}: {
  runId: number
  actionsFor(chart: Chart): ReactNode
}): ReactNode {
  const { columns, rows } = useGrid(useQuery(orpc.review.againstBlame.queryOptions({ input: { runId } })).data ?? [])
  const chart: Chart = {
    kind: 'heat',
    title: TITLE,
    columns: columns.map(({ label }) => label),
    rows: rows.map(({ tag, own }) => ({ label: tag.name, counts: columns.map(({ holds }) => sum(own.filter(holds))) })),
  }
  return (
    <Panel
      title={TITLE}
      actions={rows.length > 0 && actionsFor(chart)}
      description="What was tagged, by the stage that lost the target"
    >
      <TagsAgainstBlameChart runId={runId} />
    </Panel>
  )
}

export function TagsAgainstBlameChart({ runId }: { runId: number }): ReactNode {
  const query = useQuery(orpc.review.againstBlame.queryOptions({ input: { runId } }))
  return (
    <Loaded query={query}>
      {(counts) =>
        counts.length > 0 ? (
          <HeatMap runId={runId} counts={counts} />
        ) : (
          <div className="row">
            <p className="muted grow">Nothing is tagged in this run yet. Open a failure and press a digit to tag it.</p>
            <LinkButton href={routes.browse({ run: runId, verdict: ['wrong'] })}>Review failures</LinkButton>
          </div>
        )
      }
    </Loaded>
  )
}

function HeatMap({ runId, counts }: { runId: number; counts: readonly TagCount[] }): ReactNode {
  const { columns, rows } = useGrid(counts)
  const most = Math.max(...counts.map(({ count }) => count))
  return (
    <div className="heat-map">
      <table>
        <thead className="muted small">
          <tr>
            <th scope="col">Tag</th>
            {[...columns, { label: 'All' }].map(({ label }) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="number">
          {rows.map(({ tag, own }) => {
            const cell = (label: string, count: number, filter: SampleFilter, heat: number): ReactNode => (
              <td key={label} style={{ '--heat': heat } as CSSProperties}>
                {count > 0 && (
                  <Link
                    href={routes.browse({ run: runId, tag: [tag.id], ...filter })}
                    aria-label={`${tag.name}, ${label}: ${plural(count, 'sample')}`}
                  >
                    {formatCount(count)}
                  </Link>
                )}
              </td>
            )
            return (
              <tr key={tag.id}>
                <th scope="row">
                  <Swatch colour={tag.colour} /> {tag.name}
                </th>
                {columns.map(({ label, filter, holds }) => {
                  const count = sum(own.filter(holds))
                  return cell(label, count, filter, count && 0.2 + (0.8 * count) / most)
                })}
                {cell('All', sum(own), {}, 0)}
              </tr>
            )
          })}
        </tbody>
      </table>
    </div>
  )
}
