import { Scale } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { chartOfSet } from '../../../charts/tag-charts.ts'
import { reviewerLabel, SETTLED } from '../../../contract/review.ts'
import { KAPPA_NAMES, methodInWords } from '../../../contract/review-figures.ts'
import { queueOf, type SetReport, type Share } from '../../../contract/review-sets.ts'
import { points, range } from '../../../core/scoring/figures.ts'
import { api } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatCount, formatDecimal, formatPercent, Notice, Panel, plural, Stat, Swatch } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { TablesButton } from '../publish/TablesButton.tsx'
import { QueueButton } from './QueueButton.tsx'
import './review-sets.css'

export function ShareCell({ share, interval, unit = '%' }: Share & { unit?: string }): ReactNode {
  return (
    <td className="number">
      {share === null ? '–' : points(share) + unit}{' '}
      {interval && <span className="muted small">({range(interval)})</span>}
    </td>
  )
}

export function SetReportPanels({ report }: { report: SetReport }): ReactNode {
  const { reviewed, tags, models, reviewedTwice, caveats } = report
  return (
    <>
      {caveats.length > 0 && <Notice tone={reviewed > 0 ? 'warning' : 'accent'}>{caveats.join(' ')}</Notice>}
      {reviewed > 0 && <Shares report={report} />}
      {(reviewedTwice > 0 || models.length > 0) && (
        <Panel title="Agreement" actions={<SettleButton report={report} />}>
          <Agreement report={report} />
          {tags.length > 0 && <ByReviewer report={report} />}
        </Panel>
      )}
    </>
  )
}

function Shares({ report }: { report: SetReport }): ReactNode {
  const { set, agreement, settled } = report
  const tags = report.tags.filter((tag) => tag.share || tag.settled?.share)
  const actions = (
    <>
      <TablesButton
        title={`Tables of ${set.name}`}
        load={(format) => api.reviewSets.tables({ setId: set.id, format })}
      />
      <FigureButton figure={chartOfSet(report)} name={set.name} isDisabled={tags.length === 0} />
    </>
  )
  return (
    <Panel title="What people tagged" description={methodInWords(report).join(' ')} actions={actions} flush>
      <table className="table share-table">
        <thead>
          <tr>
            <th>Tag</th>
            <th className="number" colSpan={2}>
              Share of the set
            </th>
            <th
              className="number"
              title="What the run's accuracy would gain if every failure with this tag were mended"
            >
              Points of accuracy
            </th>
            {agreement && <th className="number">Kappa</th>}
            {settled > 0 && <th className="number">Settled</th>}
          </tr>
        </thead>
        <tbody>
          {tags.map((tag) => (
            <tr key={tag.tagId}>
              <th scope="row">
                <Swatch colour={tag.colour} />{' '}
                <Link href={routes.browse({ ...queueOf(set), tag: [tag.tagId] })}>{tag.name}</Link>
              </th>
              <td className="share-bar">
                <ChartView chart={chartOfSet(report, [tag])} isBare />
              </td>
              <ShareCell {...tag} />
              <ShareCell {...tag.accuracyLost} unit="" />
              {agreement && <td className="number">{formatDecimal(tag.kappa)}</td>}
              {tag.settled && <ShareCell {...tag.settled} />}
            </tr>
          ))}
          {tags.length === 0 && (
            <tr>
              <td className="muted" colSpan={6}>
                No person has given a tag so far.
              </td>
            </tr>
          )}
        </tbody>
      </table>
    </Panel>
  )
}

function SettleButton({ report: { set, disputed, settled } }: { report: SetReport }): ReactNode {
  return (
    disputed > 0 && (
      <QueueButton icon={Scale} queue={{ ...queueOf(set), disputed: true, reviewer: SETTLED }}>
        {settled < disputed ? `Settle ${plural(disputed - settled, 'disagreement')}` : 'See what was settled'}
      </QueueButton>
    )
  )
}

function Agreement({
  report: { agreement, kappa, reviewedTwice, disputed, settled, models },
}: {
  report: SetReport
}): ReactNode {
  return (
    <div className="row wrap agreement-figures">
      {agreement && (
        <>
          <Stat
            label={KAPPA_NAMES[agreement]}
            value={formatDecimal(kappa)}
            detail={`among people, on ${plural(reviewedTwice, 'sample')}`}
          />
          <Stat label="Disagreements" value={formatCount(disputed)} detail={`${formatCount(settled)} settled`} />
        </>
      )}
      {models.map((model) => (
        <Stat
          key={model.reviewerId}
          label={reviewerLabel({ ...model, kind: 'model' })}
          value={formatDecimal(model.kappa)}
          detail={`kappa with people, on ${plural(model.compared, 'sample')}`}
        />
      ))}
    </div>
  )
}

function ByReviewer({ report: { set, tags } }: { report: SetReport }): ReactNode {
  return (
    <div className="panel-flush">
      <table className="table share-table" aria-label="Each reviewer's share">
        <thead>
          <tr>
            <th>Each reviewer's share</th>
            {set.reviewers.map(
              (one) =>
                one.kind !== 'settled' && (
                  <th key={one.id} className="number">
                    {reviewerLabel(one)}
                  </th>
                ),
            )}
          </tr>
        </thead>
        <tbody>
          {tags.map(({ tagId, name, byReviewer }) => (
            <tr key={tagId}>
              <th scope="row">{name}</th>
              {byReviewer.map(({ reviewerId, share, kappa }) => (
                <td key={reviewerId} className="number">
                  {share ? (
                    <Link href={routes.browse({ ...queueOf(set), tag: [tagId], reviewer: reviewerId })}>
                      {formatPercent(share)}
                    </Link>
                  ) : (
                    formatPercent(share)
                  )}
                  {kappa !== undefined && <span className="muted small"> kappa {formatDecimal(kappa)}</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
