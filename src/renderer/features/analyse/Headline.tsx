import type { ReactNode } from 'react'
import type { Report } from '../../../contract/analysis.ts'
import { tokensOf } from '../../../core/cost/usage.ts'
import { points, range, roughly, ruleText } from '../../../core/scoring/figures.ts'
import { MASK_MEASURES } from '../../../core/scoring/masks.ts'
import type { Rate } from '../../../core/statistics/statistics.ts'
import { formatCompact, formatCount, formatDuration, formatPercent, Panel, plural, Stat } from '../../ui/index.ts'
import { BaselineStat } from '../baselines/Baselines.tsx'

function rateDetail({ correct, scored, interval }: Rate): string {
  return `${formatCount(correct)} of ${formatCount(scored)}${interval ? ` · 95%: ${range(interval)}` : ''}`
}

export function Headline({ report }: { report: Report }): ReactNode {
  const { generalised, secondsPerSample, modelSecondsPerSample, spent, saved, thresholdAccuracy: strict } = report
  return (
    <Panel>
      <div className="headline">
        <Stat
          label={
            report.pointAccuracy === null
              ? `${report.oracle ? 'Oracle ' : ''}Acc@${report.rule.threshold}, ${ruleText(report.rule)}`
              : 'Point accuracy, inside the ground-truth box'
          }
          value={formatPercent(report.accuracy)}
          detail={`${rateDetail(report)} · ${report.scoredAgainst} labels`}
        />
        {strict && (
          <Stat
            label="Ref-L4's mAcc, 0.5 to 0.95"
            value={formatPercent(strict.mean)}
            detail={`Acc@0.75 ${formatPercent(strict.at75)} · Acc@0.9 ${formatPercent(strict.at90)}`}
          />
        )}
        {generalised && (
          <Stat
            label="gRefCOCO's Pr@(F1=1)"
            value={formatPercent(generalised.precision)}
            detail={`N-acc ${formatPercent(generalised.noTargetAccuracy)} · T-acc ${formatPercent(generalised.targetAccuracy)}`}
          />
        )}
        {report.maskPrecision && (
          <>
            <Stat
              label="Mask gIoU, the mean"
              value={formatPercent(report.maskIou)}
              detail={`${plural(report.masks, 'true mask')}${report.maskInterval ? ` · 95%: ${range(report.maskInterval)}` : ''}`}
            />
            <Stat
              label="Mask cIoU, cumulative"
              value={formatPercent(report.cumulativeMaskIou)}
              detail={report.cumulativeMaskInterval && `95%: ${range(report.cumulativeMaskInterval)}`}
            />
            <Stat
              label="Mask P@0.5"
              value={formatPercent(report.maskPrecision[0.5])}
              detail={MASK_MEASURES.slice(3)
                .map(({ label, figureIn }) => `${label} ${points(figureIn(report))}`)
                .join(' · ')}
            />
          </>
        )}
        {report.candidateRecall !== null && (
          <Stat
            label="Candidate recall"
            value={formatPercent(report.candidateRecall)}
            detail={`${roughly(report.meanCandidates)} candidates a sample`}
          />
        )}
        <BaselineStat runId={report.id} />
        {secondsPerSample !== null && (
          <Stat
            label="Time a sample"
            value={formatDuration(1000 * secondsPerSample)}
            detail={`${formatDuration(1000 * (modelSecondsPerSample ?? 0))} in calls, cached or not`}
          />
        )}
        {report.method && (
          <Stat
            label="Tokens spent"
            value={formatCompact(tokensOf(spent))}
            detail={`${spent.cost ? `cost ${roughly(spent.cost)} · ` : ''}${formatCompact(tokensOf(saved))} from the cache`}
          />
        )}
      </div>
    </Panel>
  )
}
