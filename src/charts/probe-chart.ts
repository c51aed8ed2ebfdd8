import type { Bar, BarChart } from '../contract/charts.ts'
import type { ProbeReport, ProbeResult } from '../contract/probes.ts'
import { coloursOfRun } from '../core/colours.ts'
import { formatPercent } from '../core/format.ts'
import { PROBE_NAMES, PROBES } from '../core/probes/probes.ts'
import { points } from '../core/scoring/figures.ts'

const within = (share: number): number => Math.min(1, Math.max(0, share))

/** From the run's own accuracy to that under the probe. */
export function probeBar(runId: number, probe: ProbeResult, label: string = PROBES[probe.name].label): Bar {
  const [from, value] = [probe.sourceAccuracy ?? 0, probe.accuracy ?? 0]
  return {
    label,
    from,
    value,
    interval: probe.interval && [within(from + probe.interval[0]), within(from + probe.interval[1])],
    text: `${points(from, 0)} to ${points(value, 0)}`,
    detail: `${formatPercent(probe.sameAnswer, 0)} same`,
    colour: coloursOfRun(runId),
    hint: probe.sentence,
  }
}

export function probeChart({ runs, notes }: { runs: readonly ProbeReport[]; notes: string[] }): BarChart {
  const isOne = runs.length === 1
  return {
    kind: 'bars',
    title: isOne ? `${runs[0]?.run.name} under probes` : 'Accuracy under probes',
    axis: 'Accuracy, from before to under the probe',
    bars: PROBE_NAMES.flatMap((name) =>
      runs.flatMap(({ run, probes }) =>
        probes
          .filter((probe) => probe.name === name && probe.samples > 0)
          .map((probe) => probeBar(run.id, probe, isOne ? undefined : `${PROBES[name].label}: ${run.name}`)),
      ),
    ),
    notes: ['A whisker is the interval of the change. "Same" is the share of answers that stay.', ...notes],
  }
}
