import type { Bar, BarChart } from '../contract/charts.ts'
import { filterFromText } from '../contract/filter.ts'
import { detailsOf } from '../contract/finding-text.ts'
import type { Finding, Findings } from '../contract/findings.ts'
import { coloursOfRun, GREY } from '../core/colours.ts'
import { formatCount } from '../core/format.ts'
import { WHISKERS } from './run-charts.ts'

/** A finding's samples against the rest, or its share against the expected one. */
export function findingChart(finding: Finding, { run, versus, samples }: Findings): BarChart {
  const [colour, opens] = [coloursOfRun(run.id), { ...filterFromText(finding.filter), run: run.id }]
  const [these, rest] = [`These ${formatCount(finding.samples)}`, `The other ${formatCount(samples - finding.samples)}`]
  const chart = (axis: string, bars: Bar[], ...notes: string[]): BarChart => ({
    kind: 'bars',
    title: finding.sentence,
    axis,
    bars,
    notes: [`${versus ? `${run.name} against ${versus.name}` : run.name}: ${detailsOf(finding).join(', ')}.`, ...notes],
  })
  const { interval } = finding
  if (finding.kind === 'weak') {
    const bars = [
      { label: these, value: finding.accuracy, interval, colour, opens },
      { label: rest, value: finding.restAccuracy, interval: finding.restInterval, colour: GREY },
    ]
    return chart('Accuracy', bars, WHISKERS)
  }
  if (finding.kind === 'habit') {
    const bars = [
      { label: finding.labels[0], value: finding.share, interval, colour, opens },
      { label: finding.labels[1], value: finding.expectedShare, colour: GREY },
    ]
    return chart('Share of the samples', bars, WHISKERS)
  }
  if (finding.kind === 'probe')
    return chart('Share of the probed samples', [
      { label: 'Right before', value: finding.sourceAccuracy, colour: GREY },
      { label: 'Right under the probe', value: finding.accuracy, colour },
      { label: 'Same answer', value: finding.sameAnswer, colour: GREY },
    ])
  const barsOf = (part: string, accuracies: readonly number[]): Bar[] =>
    [run, versus ?? run].map(({ id, name }, place) => ({
      label: `${part}: ${name}`,
      value: Math.max(0, Math.min(1, accuracies[place] ?? 0)),
      colour: coloursOfRun(id),
    }))
  return chart('Accuracy', [...barsOf('These', finding.accuracies), ...barsOf('The rest', finding.restAccuracies)])
}
