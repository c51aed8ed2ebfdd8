import { accuracyChart } from '../../../charts/accuracy-chart.ts'
import { funnelChart } from '../../../charts/funnel-chart.ts'
import { probeChart } from '../../../charts/probe-chart.ts'
import { recallChart } from '../../../charts/recall-chart.ts'
import { firstBars, metadataChart, RUN_CHARTS, type ScoredRun } from '../../../charts/run-charts.ts'
import type { Chart } from '../../../contract/charts.ts'
import { MOST_RUNS } from '../../../contract/compare.ts'
import { labelled } from '../../../contract/figure-labels.ts'
import type { NamedChart } from '../../../contract/figures.ts'
import { InputError } from '../../../core/errors.ts'
import { plural } from '../../../core/format.ts'
import { points } from '../../../core/scoring/figures.ts'
import type { Database } from '../../store/database.ts'
import { findRun } from '../../store/runs.ts'
import { breakDown, diagnose } from '../breakdown.ts'
import { compareRuns } from '../compare-runs.ts'
import { probeReports } from '../probes/report.ts'
import { RecallSweeps } from '../recall-sweeps.ts'
import { scoreRun } from '../score-run.ts'

export const CHART_NAMES = ['accuracy', 'funnel', ...Object.keys(RUN_CHARTS), 'field', 'recall', 'probes']

/** As many as stay readable in a column. */
const MOST_GROUPS = 20

function scored(db: Database, id: number): ScoredRun {
  const [{ name }, scores] = [findRun(db, id), scoreRun(db, id)]
  if (scores.scored === 0) throw new InputError(`"${name}" has scored no sample, so there is nothing to draw.`)
  return { ...scores, id, name }
}

/** Reads what a chart of Analyse or Compare needs, and makes the value that the screen shows. */
export function chartOf(db: Database, request: NamedChart): Chart {
  const { kind, runIds } = request
  if (!CHART_NAMES.includes(kind))
    throw new InputError(`There is no chart "${kind}". The charts are ${CHART_NAMES.join(', ')}.`)
  const most = ['accuracy', 'probes'].includes(kind) ? MOST_RUNS : kind === 'recall' ? 2 : 1
  if (runIds.length > most) throw new InputError(`The figure "${kind}" takes at most ${plural(most, 'run')}.`)
  if (kind === 'accuracy') return compared(db, request)
  if (kind === 'probes') return probed(db, request)
  const runs = runIds.map((id) => scored(db, id))
  if (kind === 'recall') return swept(db, runs, request.sweep)
  const run = runs[0] as ScoredRun
  const chart = chartOfOne(db, run, request)
  const source = `${labelled(run.name, run.caveats)}, ${plural(run.scored, 'sample')}.`
  return { ...chart, notes: [source, ...(chart.notes ?? [])] }
}

function chartOfOne(db: Database, run: ScoredRun, { kind, field }: NamedChart): Chart {
  if (kind === 'funnel') return funnelChart(run, diagnose(db, findRun(db, run.id)))
  const breakdown = breakDown(db, run.id)
  if (kind === 'field') {
    const found = breakdown.byField.find(({ name, source }) => field === name || field === `${source}.${name}`)
    const known = breakdown.byField.map(({ name }) => name).join(', ') || 'none'
    if (!found) throw new InputError(`Name a field by which "${run.name}" is broken down. It has: ${known}.`)
    return firstBars(metadataChart(run, found), MOST_GROUPS)
  }
  const chart = RUN_CHARTS[kind]?.(run, breakdown)
  if (!chart) throw new InputError(`"${run.name}" has nothing to show in the figure "${kind}".`)
  return firstBars(chart, MOST_GROUPS)
}

function compared(db: Database, { runIds, filter }: NamedChart): Chart {
  const comparison = compareRuns(db, runIds, undefined, filter)
  if (comparison.shared === 0) throw new InputError('These runs share no scored sample, so there is nothing to draw.')
  return accuracyChart(comparison)
}

function probed(db: Database, { runIds }: NamedChart): Chart {
  const reports = probeReports(db, { runIds })
  const bare = reports.runs.find(({ probes }) => probes.every(({ samples }) => samples === 0))
  if (bare) throw new InputError(`"${bare.run.name}" has answered no probe, so there is nothing to draw.`)
  return probeChart(reports)
}

function swept(db: Database, runs: ScoredRun[], { targets = 'recall', ...rules }: NamedChart['sweep'] = {}): Chart {
  const sweeps = new RecallSweeps()
  const all = runs.map(({ id, name, caveats }) => ({
    id,
    name,
    caveats,
    ...sweeps.sweep(db, { runId: id, ...rules }, () => {}),
  }))
  const empty = all.find(({ samples }) => samples === 0)
  if (empty) throw new InputError(`"${empty.name}" has no sample with candidates in the split "${rules.split}".`)
  const chart = recallChart(all, targets)
  return {
    ...chart,
    title: rules.split ? `${chart.title}, ${rules.split}` : chart.title,
    notes: all.map(
      ({ name, caveats, samples, own }) =>
        `${labelled(name, caveats)}, ${plural(samples, 'sample')}, NMS overlap ${rules.nmsOverlap ?? own.nmsOverlap}, minimum area ${points(rules.minArea ?? own.minArea)}%.`,
    ),
  }
}
