import type { BarChart } from '../contract/charts.ts'
import type { Comparison } from '../contract/compare.ts'
import { labelled } from '../contract/figure-labels.ts'
import { coloursOfRun } from '../core/colours.ts'
import { formatCount, plural } from '../core/format.ts'
import { range, ruleText } from '../core/scoring/figures.ts'
import { WHISKERS } from './run-charts.ts'

const LONGEST_NAME = 48

export function accuracyChart({ runs, shared, caveats, rule }: Comparison): BarChart {
  return {
    kind: 'bars',
    title: labelled(`Accuracy on ${plural(shared, 'shared sample')}`, caveats),
    axis: `Accuracy, ${ruleText(rule)}`,
    bars: runs.map(({ id, name, accuracy, correct, interval, caveats }) => ({
      // Cut here, or the chart would cut the caveats at its end.
      label: labelled(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name, caveats),
      value: accuracy ?? 0,
      interval,
      detail: interval ? range(interval) : undefined,
      colour: coloursOfRun(id),
      hint: `${name}: ${formatCount(correct)} correct`,
      opens: { run: id },
    })),
    notes: [
      WHISKERS,
      ...caveats
        .filter(({ label }) => ['chosen', 'filtered', 'without errors'].includes(label))
        .map(({ text }) => text),
    ],
  }
}
