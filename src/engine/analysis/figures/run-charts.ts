import { type Caveat, type Group, hasOwnSteps, type RunScores } from '../../../contract/analysis.ts'
import { MOST_RUNS } from '../../../contract/compare.ts'
import { labelled } from '../../../contract/figure-labels.ts'
import type { BarChart, Chart, LineChart, RunChart } from '../../../contract/figures.ts'
import { valueInWords } from '../../../core/answers/fields.ts'
import { BOX_SET_NAMES, BREAKDOWN_TEXT, FEWEST_BOXES, groupLabel } from '../../../core/diagnosis/chart-text.ts'
import { MISS_TEXT } from '../../../core/diagnosis/failure-text.ts'
import { funnelOf } from '../../../core/diagnosis/funnel.ts'
import { BOX_SETS } from '../../../core/diagnosis/sweep.ts'
import { InputError } from '../../../core/errors.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { coloursOfRun } from '../../../core/runs/colours.ts'
import { points, ruleText } from '../../../core/scoring/figures.ts'
import { MISSES } from '../../../core/scoring/miss.ts'
import { STANDARD_RULE } from '../../../core/scoring/score.ts'
import type { Database } from '../../store/database.ts'
import { findRun, type Run } from '../../store/runs.ts'
import { breakDown, diagnose } from '../breakdown.ts'
import { compareRuns } from '../compare-runs.ts'
import { RecallSweeps } from '../recall-sweeps.ts'
import { scoreRun } from '../score-run.ts'

type Scored = Run & { scores: RunScores; colour: string; label: string }

/** As many as stay readable in a column. */
const MOST_GROUPS = 20
const LONGEST_NAME = 48
const WHISKERS = 'Whiskers: 95% intervals, clustered by image.'
const GREY = '#777777'

function scored(db: Database, runId: number): Scored {
  const [run, scores] = [findRun(db, runId), scoreRun(db, runId)]
  if (scores.scored === 0) throw new InputError(`"${run.name}" has scored no sample, so there is nothing to draw.`)
  return { ...run, scores, colour: coloursOfRun(runId)[0], label: labelled(run.name, scores.caveats) }
}

function accuracyAxis(caveats: readonly Caveat[]): string {
  return caveats.some(({ label }) => label === 'points')
    ? 'Point accuracy (%)'
    : `Accuracy (%), ${ruleText(STANDARD_RULE)}`
}

/** The charts of Analyse and Compare, as data. */
export function chartOf(db: Database, request: RunChart): Chart {
  const { kind, runIds } = request
  const most = kind === 'accuracy' ? MOST_RUNS : kind === 'recall' ? 2 : 1
  if (runIds.length > most) throw new InputError(`The figure "${kind}" takes at most ${plural(most, 'run')}.`)
  if (kind === 'accuracy') return accuracyChart(db, request)
  const runs = runIds.map((id) => scored(db, id))
  if (kind === 'recall') return recallChart(db, runs, request.sweep)
  const run = runs[0] as Scored
  const chart = chartOfOne(db, run, request)
  const size = chart.kind === 'bars' ? chart.bars.length : chart.lines[0]?.points.length
  if (!size) throw new InputError(`"${run.name}" has nothing to show in the figure "${kind}".`)
  return { ...chart, notes: [`${run.label}, ${plural(run.scores.scored, 'sample')}.`, ...(chart.notes ?? [])] }
}

function chartOfOne(db: Database, run: Scored, { kind, field }: RunChart): BarChart | LineChart {
  if (kind === 'funnel') return funnelChart(db, run)
  if (kind === 'misses') return missChart(run)
  const { groups, byField, byThreshold, byCoverage } = breakDown(db, run.id)
  const line = (title: string, x: LineChart['x'], values: [number, number | null][]): LineChart => ({
    kind: 'lines',
    title,
    x,
    axis: 'Accuracy (%)',
    lines: [{ label: run.name, colour: run.colour, points: values.map(([along, share]) => [along, share ?? 0]) }],
  })
  if (kind === 'threshold') {
    const values = run.scores.pointAccuracy === null ? byThreshold : []
    const x = { label: 'IoU threshold', scale: 'unit' } as const
    return line(
      'Accuracy by IoU threshold',
      x,
      values.map(({ threshold, accuracy }) => [threshold, accuracy]),
    )
  }
  if (kind === 'coverage') {
    const x = { label: 'Answers kept, highest scores first (%)', scale: 'share' } as const
    return line(
      'Accuracy against coverage',
      x,
      byCoverage.map(({ coverage, accuracy }) => [coverage, accuracy]),
    )
  }
  if (kind in groups) {
    const dimension = kind as keyof typeof groups
    const title = `Accuracy ${BREAKDOWN_TEXT[dimension].title.toLowerCase()}`
    return groupChart(run, title, groups[dimension], (key) => groupLabel(dimension, key))
  }
  const found = byField.find(({ name, source }) => field === name || field === `${source}.${name}`)
  const known = byField.map(({ name }) => name).join(', ') || 'none'
  if (!found) throw new InputError(`Name a field by which "${run.name}" is broken down. It has: ${known}.`)
  return groupChart(run, `Accuracy by ${found.name}`, found.groups, valueInWords)
}

function groupChart(run: Scored, title: string, groups: Group[], labelOf: (key: string) => string): BarChart {
  const cut = groups.length > MOST_GROUPS ? [`The first ${MOST_GROUPS} of ${groups.length} groups.`] : []
  return {
    kind: 'bars',
    title,
    axis: accuracyAxis(run.scores.caveats),
    bars: groups.slice(0, MOST_GROUPS).map(({ key, accuracy, interval, scored }) => ({
      label: `${labelOf(key)} (${formatCount(scored)})`,
      value: accuracy ?? 0,
      interval,
      colour: run.colour,
    })),
    notes: [
      `Samples in brackets. ${WHISKERS}${groups.some(({ interval }) => !interval) ? ' One image gives none.' : ''}`,
      ...cut,
    ],
  }
}

function funnelChart(db: Database, run: Scored): BarChart {
  const { scores } = run
  const steps = funnelOf(scores, hasOwnSteps(scores), diagnose(db, run))
  return {
    kind: 'bars',
    title: 'Where the targets were lost',
    axis: 'Accuracy points',
    bars: steps.map(({ label, from, to, kind }) => ({
      label: kind === 'part' ? `of which ${label.toLowerCase()}` : label,
      from: to / scores.scored,
      value: from / scores.scored,
      text: points(((kind === 'level' ? 1 : -1) * (from - to)) / scores.scored).replace('-', '−'),
      colour: kind === 'level' ? run.colour : GREY,
    })),
  }
}

function missChart({ scores: { miss, scored, correct }, colour }: Scored): BarChart {
  return {
    kind: 'bars',
    title: 'Kinds of miss',
    axis: `Share of the ${plural(scored - correct, 'wrong answer')} (%)`,
    bars: MISSES.filter((kind) => miss[kind]).map((kind) => ({
      label: MISS_TEXT[kind].label,
      value: (miss[kind] ?? 0) / (scored - correct),
      colour,
    })),
  }
}

function accuracyChart(db: Database, { runIds, filter }: RunChart): BarChart {
  const { runs, shared, caveats } = compareRuns(db, runIds, undefined, filter)
  if (shared === 0) throw new InputError('These runs share no scored sample, so there is nothing to draw.')
  return {
    kind: 'bars',
    title: labelled(`Accuracy on ${plural(shared, 'shared sample')}`, caveats),
    axis: accuracyAxis([]),
    bars: runs.map(({ id, name, accuracy, interval, caveats }) => ({
      // Cut here, or the chart would cut the labels at its end.
      label: labelled(name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}…` : name, caveats),
      value: accuracy ?? 0,
      interval,
      colour: coloursOfRun(id)[0],
    })),
    notes: [
      WHISKERS,
      ...caveats
        .filter(({ label }) => ['chosen', 'filtered', 'without errors'].includes(label))
        .map(({ text }) => text),
    ],
  }
}

const TARGET_TEXT = { recall: '', under5: ', targets under 5%', under20: ', targets under 20%' }

function recallChart(
  db: Database,
  runs: Scored[],
  { targets = 'recall', ...rules }: RunChart['sweep'] = {},
): LineChart {
  const sweeps = new RecallSweeps()
  const swept = runs.map((run) => ({ run, ...sweeps.sweep(db, { runId: run.id, ...rules }, () => {}) }))
  const empty = swept.find(({ samples }) => samples === 0)
  if (empty) throw new InputError(`"${empty.run.name}" has no sample with candidates in the split "${rules.split}".`)
  return {
    kind: 'lines',
    title: `Candidate recall against box count${TARGET_TEXT[targets]}${rules.split ? `, ${rules.split}` : ''}`,
    x: { label: 'Mean boxes a sample', scale: 'log' },
    axis: 'Recall (%)',
    lines: swept.flatMap(({ run, curves }) =>
      BOX_SETS.toReversed().map((set) => ({
        label: runs.length > 1 ? `${BOX_SET_NAMES[set]}, ${run.name}` : BOX_SET_NAMES[set],
        colour: run.colour,
        points: curves[set].flatMap(({ meanBoxes, [targets]: recall }): [number, number][] =>
          meanBoxes !== null && meanBoxes >= FEWEST_BOXES && recall !== null ? [[meanBoxes, recall]] : [],
        ),
      })),
    ),
    notes: swept.map(
      ({ run, samples, own }) =>
        `${run.label}, ${plural(samples, 'sample')}, NMS overlap ${rules.nmsOverlap ?? own.nmsOverlap}, minimum area ${points(rules.minArea ?? own.minArea)}%.`,
    ),
  }
}
