import { hasOwnSteps } from '../contract/analysis.ts'
import type { Bar, BarChart } from '../contract/charts.ts'
import type { SampleFilter } from '../contract/filter.ts'
import { GREEN, GREY, RED } from '../core/colours.ts'
import type { Diagnosis } from '../core/diagnosis/diagnosis.ts'
import { type FunnelStep, funnelOf } from '../core/diagnosis/funnel.ts'
import { plural } from '../core/format.ts'
import { BLAME_TEXT, MISS_TEXT } from '../core/scoring/failure-text.ts'
import { points } from '../core/scoring/figures.ts'
import type { ScoredRun } from './run-charts.ts'

function lookOf(
  { kind, label, blame, miss, isMended }: FunnelStep,
  place: number,
  oracleRunId?: number,
): Pick<Bar, 'colour' | 'hint' | 'opens'> {
  if (place === 0) return { colour: GREY, opens: { verdict: ['correct', 'wrong'] } }
  if (kind === 'level') return { colour: GREEN, opens: { verdict: ['correct'] } }
  if (miss) return { colour: RED, hint: MISS_TEXT[miss].meaning, opens: { miss: [miss] } }
  if (!blame) return { colour: RED, opens: { lostAt: [label] } }
  const { colour, meaning } = BLAME_TEXT[blame]
  if (kind === 'loss') return { colour, hint: meaning, opens: { blame: [blame] } }
  const part: SampleFilter = { versus: oracleRunId, cell: [isMended ? 'only-other' : 'neither'] }
  return { colour, opens: { blame: [blame], ...part } }
}

export function funnelChart(run: ScoredRun, diagnosis: Diagnosis | null | undefined): BarChart {
  const { id, scored } = run
  // With no stage or step to blame, the kinds of miss say it all.
  const by = run.candidateRecall !== null ? 'blame' : hasOwnSteps(run) ? 'lostAt' : 'miss'
  return {
    kind: 'bars',
    title: 'Where the targets were lost',
    description: 'From all samples to the correct ones, in accuracy points',
    axis: 'Accuracy',
    bars: funnelOf(run, by, diagnosis).map((step, place) => {
      const { label, from, to, kind } = step
      const look = lookOf(step, place, diagnosis?.oracleRunId)
      return {
        ...look,
        label: kind === 'part' ? `of which ${label.toLowerCase()}` : label,
        from: to / scored,
        value: from / scored,
        text: points(((kind === 'level' ? 1 : -1) * (from - to)) / scored).replace('-', '−'),
        detail: plural(from - to, 'sample'),
        isBold: kind === 'level',
        opens: { run: id, ...look.opens },
      }
    }),
  }
}
