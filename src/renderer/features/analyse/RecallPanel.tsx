import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { BOX_SET_NAMES, RECALL_TITLE, recallChart } from '../../../charts/recall-chart.ts'
import type { MissedRequest, RecallSweep, Report, SweepRequest } from '../../../contract/analysis.ts'
import type { RecallTargets } from '../../../contract/figures.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { BOX_SETS, type BoxSet } from '../../../core/diagnosis/sweep.ts'
import { hasCandidates } from '../../../core/methods/traits.ts'
import { orpc } from '../../api.ts'
import {
  Button,
  ErrorNotice,
  formatCount,
  formatDecimal,
  formatPercent,
  Loaded,
  Panel,
  plural,
  Select,
} from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { RunningJob } from '../jobs/RunningJob.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { MissedDialog } from './MissedDialog.tsx'
import { RuleSlider, ThresholdSlider } from './sliders.tsx'

const TARGETS: { id: RecallTargets; label: string }[] = [
  { id: 'recall', label: 'All targets' },
  { id: 'under5', label: 'Targets under 5%' },
  { id: 'under20', label: 'Targets under 20%' },
]

/** No split can be named so, since a split's option carries a prefix. */
const EVERY_SPLIT = 'all'

export function RecallPanel({ report, runs }: { report: Report; runs: RunSummary[] }): ReactNode {
  const [rules, setRules] = useState<Pick<SweepRequest, 'nmsOverlap' | 'minArea'>>({})
  const [threshold, setThreshold] = useState<number>()
  const [split, setSplit] = useState<string>()
  const [targets, setTargets] = useState<RecallTargets>('recall')
  const [otherId, setOtherId] = useState(0)
  const [missed, setMissed] = useState<MissedRequest | null>(null)
  const request = { runId: report.id, split, ...rules }
  const sweep = useQuery({ ...orpc.analysis.sweep.queryOptions({ input: request }), placeholderData: keepPreviousData })
  const other = useQuery({
    ...orpc.analysis.sweep.queryOptions({ input: { ...request, runId: otherId } }),
    enabled: otherId > 0,
  })
  const comparable = runs.filter(
    ({ id, datasetId, method }) => id !== report.id && datasetId === report.datasetId && hasCandidates({ method }),
  )
  const pickers = (
    <>
      {report.splits.length > 1 && (
        <Select
          label="Split"
          hideLabel
          options={[
            { id: EVERY_SPLIT, label: 'All splits' },
            ...report.splits.map(({ split }) => ({ id: `=${split ?? ''}`, label: split ?? 'No split' })),
          ]}
          value={split === undefined ? EVERY_SPLIT : `=${split}`}
          onChange={(id) => setSplit(id === EVERY_SPLIT ? undefined : id.slice(1))}
        />
      )}
      <Select label="Targets in the chart" hideLabel options={TARGETS} value={targets} onChange={setTargets} />
      {comparable.length > 0 && (
        <Select
          label="Against"
          className="recall-picker"
          hideLabel
          options={[
            { id: 0, label: 'No other run' },
            ...comparable.map(({ id, name }) => ({ id, label: `Against ${name}` })),
          ]}
          value={otherId}
          onChange={setOtherId}
        />
      )}
      <FigureButton
        name={`${report.name}-recall`}
        figure={{ kind: 'recall', runIds: [report.id, otherId].filter(Boolean), sweep: { split, targets, ...rules } }}
      />
    </>
  )
  const reset = (): void => {
    setRules({})
    setThreshold(undefined)
  }

  const body = (data: RecallSweep): ReactNode => {
    const { curves, own } = data
    const thresholds = curves.raw.map((point) => point.threshold)
    const chosen = threshold ?? own.threshold
    const index = thresholds.indexOf(chosen)
    const openMissed = (set: BoxSet, at = chosen): void => {
      setThreshold(at)
      setMissed({ ...request, set, threshold: at })
    }
    const pick = (key: string): void => {
      const [set, at] = key.split(' ')
      openMissed(set as BoxSet, Number(at))
    }
    const against = comparable.flatMap((run) => (run.id === otherId && other.data ? { ...run, ...other.data } : []))
    return (
      <div className="recall" aria-busy={sweep.isPlaceholderData}>
        <ChartView chart={recallChart([{ ...report, curves, chosen }, ...against], targets)} onPick={pick} />
        <div className="stack">
          <ThresholdSlider thresholds={thresholds} index={index} onChange={setThreshold} />
          <RuleSlider
            label="NMS overlap"
            maxValue={1}
            step={0.01}
            value={rules.nmsOverlap ?? own.nmsOverlap}
            onChange={(nmsOverlap) => setRules({ ...rules, nmsOverlap })}
          />
          <RuleSlider
            label="Minimum area"
            {...{
              maxValue: Math.max(0.2, own.minArea),
              step: 0.001,
              value: rules.minArea ?? own.minArea,
              isPercent: true,
            }}
            onChange={(minArea) => setRules({ ...rules, minArea })}
          />
          <table className="table tight-table" aria-label="Recall at these values">
            <thead>
              <tr>
                <td />
                {['Boxes', 'Recall', 'Under 5%', 'Under 20%'].map((heading) => (
                  <th key={heading} scope="col" className="number">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {BOX_SETS.map((set) => (
                <tr key={set}>
                  <th scope="row">
                    <Button
                      size="small"
                      variant="quiet"
                      aria-label={`${BOX_SET_NAMES[set]}: missed samples`}
                      onPress={() => openMissed(set)}
                    >
                      {BOX_SET_NAMES[set]}
                    </Button>
                  </th>
                  <td className="number">{formatDecimal(curves[set][index]?.meanBoxes, 1)}</td>
                  {TARGETS.map(({ id }) => (
                    <td key={id} className="number">
                      {formatPercent(curves[set][index]?.[id])}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          <div className="row">
            <p className="muted small grow">{footnote(data, other.data)}</p>
            <Button size="small" isDisabled={!threshold && Object.keys(rules).length === 0} onPress={reset}>
              The run's settings
            </Button>
          </div>
        </div>
      </div>
    )
  }
  return (
    <Panel title={RECALL_TITLE} description="From the stored boxes, with no model call" actions={pickers}>
      <ErrorNotice error={other.error} />
      {sweep.isPending ? (
        <RunningJob kind="sweep" step="Reading the stored boxes" />
      ) : (
        <Loaded query={sweep}>{body}</Loaded>
      )}
      {missed && <MissedDialog request={missed} onClose={() => setMissed(null)} />}
    </Panel>
  )
}

function footnote({ samples, available, lowered }: RecallSweep, other: RecallSweep | undefined): string {
  return [
    samples < available
      ? `On a random ${formatCount(samples)} of ${plural(available, 'sample')}; choose a split for all of it.`
      : `On ${plural(samples, 'sample')}.`,
    lowered > 0 && `On ${formatCount(lowered)} the run tried a lower threshold too; this does not.`,
    other && `The thin lines are the other run's, on its ${plural(other.samples, 'sample')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}
