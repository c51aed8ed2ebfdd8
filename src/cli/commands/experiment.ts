import { Argument, Command } from 'commander'
import type { ExperimentRequest } from '../../contract/analysis.ts'
import { capsInWords } from '../../core/cost/estimate-text.ts'
import { diagnosisSentence } from '../../core/diagnosis/diagnosis.ts'
import { PRESET_NAMES, PRESETS, type PresetName } from '../../core/experiments/presets.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import { diagnose } from '../../engine/analysis/breakdown.ts'
import { compareRuns } from '../../engine/analysis/compare-runs.ts'
import * as experiments from '../../engine/analysis/experiment.ts'
import { repeatsOf } from '../../engine/analysis/repeats.ts'
import { comparisonTables } from '../../engine/analysis/tables/comparison.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import type { EngineContext } from '../../engine/api/context.ts'
import { hasWorkLeft } from '../../engine/runs/resumable.ts'
import { findRun, type Run } from '../../engine/store/runs.ts'
import { action, type Output, plain, warn } from '../action.ts'
import { followRun } from '../follow-run.ts'
import { type DifferenceOption, forecastOf, withDifferenceOption } from '../forecast.ts'
import { type ConfigOptions, parseModel, patchesOf, wholeNumber, withConfigOptions } from '../options.ts'
import { comparisonJson } from './compare.ts'
import { reportOutput } from './report.ts'

type Options = ConfigOptions &
  DifferenceOption &
  Pick<ExperimentRequest, 'from' | 'name' | 'split' | 'limit' | 'seed'> & { selector?: unknown[]; estimate?: boolean }

/** The question that the preset asks, answered. */
function findings(context: EngineContext, preset: PresetName, source: Run, runs: Run[]): Output {
  const { judged: db } = context.under(source.labels)
  if (preset === 'diagnose') {
    const diagnosis = diagnose(db, source)
    return { json: { diagnosis }, text: diagnosis ? diagnosisSentence(diagnosis) : '' }
  }
  // Under --limit the first repeat is a copy of the source, which would only add a column.
  const ids = new Set([...(preset === 'repeats' ? [] : [source]), ...runs].map(({ id }) => id))
  const comparison = compareRuns(db, [...ids])
  const repeats = preset === 'repeats' ? repeatsOf(db, findRun(db, (runs[0] as Run).id), STANDARD_RULE) : null
  const text = renderTables(comparisonTables(comparison), 'text')
  return {
    json: { comparison: comparisonJson(comparison), repeats },
    text,
  }
}

async function runExperiment(context: EngineContext, preset: PresetName, options: Options): Promise<Output> {
  const request = { ...options, preset, patches: patchesOf(options), selectors: options.selector }
  const experiment = await experiments.planExperiment(context, request)
  const outline = experiments.outlineOf(experiment)
  const estimate = await experiments.estimateExperiment(context, experiment)
  const expected = forecastOf(estimate, options)
  const caps = capsInWords(outline.limits)
  const capped = caps
    ? `\nThe new runs pause when together they reach ${caps}. --set limits.cost=N or limits.tokens=N changes that.`
    : ''
  const forecast = `${outline.runs.map(({ name }) => name).join(', ')} on ${expected.text}${capped}`
  outline.notes.forEach(warn)
  if (options.estimate) return { json: { ...outline, estimate, ...expected.json }, text: forecast }

  const runs = await experiments.createExperiment(context, experiment)
  console.error(plain(forecast))
  const reports: Output[] = []
  for (const run of runs) {
    const report = await (hasWorkLeft(run)
      ? followRun(context, run.id, experiments.capsFor(experiment, run))
      : reportOutput(context, run.id))
    reports.push(report)
    if (report.failed) break
  }
  const json = { preset, notes: outline.notes, runs: reports.map((report) => report.json) }
  if (reports.some(({ failed }) => failed)) {
    warn('The experiment is not finished. The same command goes on from here.')
    return { json, text: reports.map(({ text }) => text).join('\n\n'), failed: true }
  }
  const found = findings(context, preset, experiment.source, runs)
  return { json: { ...json, ...(found.json as object) }, text: found.text }
}

export function experimentCommand(): Command {
  const list = PRESET_NAMES.map((name) => `  ${name.padEnd(19)}${PRESETS[name].description}`).join('\n')
  const command = new Command('experiment')
    .description("one of the paper's experiments, on the samples and config of a run")
    .addArgument(new Argument('<preset>').choices(PRESET_NAMES))
    .requiredOption('--from <run>', 'the run to start from')
    .option('--name <start>', "the start of the new runs' names (default: the name of that run)")
    .option(
      '--selector <model[@url]>',
      'for "selectors": a model, on its server if that differs; or the JSON of a role. Repeatable',
      (text: string, earlier: unknown[] = []) => [...earlier, parseModel(text)],
    )
    .option('--split <split>', 'only this split')
    .option('--limit <n>', 'only the first N samples', wholeNumber(1))
    .option('--seed <s>', 'with --limit, a repeatable random N', wholeNumber(0))
    .option('--estimate', 'print the expected calls, tokens and cost, and run nothing')
    .addHelpText('after', `\nPresets:\n${list}`)
  return withConfigOptions(withDifferenceOption(command)).action(
    action<Options>(({ context, args: [preset], options }) => runExperiment(context, preset as PresetName, options)),
  )
}
