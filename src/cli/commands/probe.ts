import { Command, InvalidArgumentError, Option } from 'commander'
import type { TableFormat } from '../../contract/analysis.ts'
import { MOST_RUNS } from '../../contract/compare.ts'
import { forecastInWords } from '../../contract/probe-text.ts'
import {
  DEFAULT_PROBE_SAMPLES,
  type Draw,
  MOST_PROBE_SAMPLES,
  type ProbeAnswers,
  type ProbeRequest,
} from '../../contract/probes.ts'
import { failureOf, InputError } from '../../core/errors.ts'
import { plural } from '../../core/format.ts'
import { PROBE_NAMES, PROBES, type ProbeName } from '../../core/probes/probes.ts'
import { probeReports } from '../../engine/analysis/probes/report.ts'
import { probeTables } from '../../engine/analysis/tables/probes.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import type { EngineContext } from '../../engine/api/context.ts'
import { startProbeExport } from '../../engine/api/probes.ts'
import { startProbing } from '../../engine/runs/probes/drive.ts'
import { forecastProbes } from '../../engine/runs/probes/forecast.ts'
import { planProbes } from '../../engine/runs/probes/plan.ts'
import { probesOf } from '../../engine/store/probes.ts'
import { findRun, type Run } from '../../engine/store/runs.ts'
import { action, type Output, plain, warn } from '../action.ts'
import { explained } from '../advice.ts'
import { type AnswerOptions, withAnswerOptions } from '../answer-options.ts'
import { importing } from '../data-output.ts'
import { followJob } from '../follow-job.ts'
import { shellWord } from '../follow-run.ts'
import { layoutChoiceOf } from '../mapping-options.ts'
import { type ConfigOptions, parseModel, patchesOf, wholeNumber, withConfigOptions } from '../options.ts'
import { formatOption, labelsOption } from '../scoring-options.ts'

type Options = ConfigOptions &
  AnswerOptions &
  Pick<ProbeRequest, 'probes' | 'limit' | 'seed' | 'paraphraser'> & {
    export?: string
    answers?: string[]
    estimate?: boolean
    format: TableFormat
  }

function parseProbes(text: string, earlier: ProbeName[] = []): ProbeName[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase())
  const unknown = names.find((name) => !Object.hasOwn(PROBES, name))
  if (unknown !== undefined)
    throw new InvalidArgumentError(`There is no probe "${unknown}". There are: ${PROBE_NAMES.join(', ')}.`)
  return [...earlier, ...(names as ProbeName[])]
}

function requestFor(run: Run, { probes, limit, seed, paraphraser, ...options }: Options): ProbeRequest {
  return { run: run.id, probes, limit, seed, paraphraser, patches: patchesOf(options) }
}

function reportOutput(
  { judged: db }: EngineContext,
  runs: Run[],
  draw: Draw | undefined,
  { probes, format }: Options,
): Output {
  const { runs: all, notes } = probeReports(db, { runIds: runs.map(({ id }) => id), draw })
  const reports = all.map((report) => ({
    ...report,
    probes: report.probes.filter(({ name }) => probes?.includes(name) ?? true),
  }))
  return {
    json: reports.length === 1 ? { ...reports[0], notes } : { runs: reports, notes },
    text: renderTables(probeTables({ runs: reports, notes }), format),
  }
}

async function forecastFor(context: EngineContext, run: Run, options: Options): Promise<Output & { draw: Draw }> {
  const request = { ...requestFor(run, options), isExport: options.export !== undefined }
  const forecast = await forecastProbes(context, request, planProbes(context.judged, request))
  const text = [`${run.name}:`, ...forecastInWords(forecast), ...forecast.notes].join(' ')
  return { json: forecast, text, draw: { seed: forecast.seed, drawn: forecast.drawn } }
}

async function exportProbes(context: EngineContext, run: Run, options: Options, folder: string): Promise<Output> {
  const forecast = await forecastFor(context, run, options)
  if (options.estimate) return forecast
  console.error(plain(forecast.text))
  const planOf = (request: ProbeRequest): ReturnType<typeof planProbes> => planProbes(context.judged, request)
  const written = await followJob(startProbeExport(context, requestFor(run, options), planOf, folder))
  return {
    json: { ...(forecast.json as object), ...written },
    text: `Wrote ${plural(written.samples, 'sample')} and ${plural(written.images, 'image')} to ${written.folder}. Let your model answer each row of samples.jsonl under its id, and then:\n  groundscope probe ${shellWord(run.name)} --answers FILE`,
  }
}

async function readAnswers(context: EngineContext, run: Run, options: Options, path: string[]): Promise<Output> {
  const { probes, seed, keepBox } = options
  const request: ProbeAnswers = {
    run: run.id,
    path,
    probes,
    seed,
    keepBox,
    ...layoutChoiceOf(context.db, 'predictions', options),
  }
  const { draw, warnings } = await importing(context, 'importProbeAnswers', request)
  warnings.forEach(warn)
  return reportOutput(context, [run], draw, options)
}

/** The draw of imported answers that the options mean. Without one, the run has to be called. */
function importedDraw({ judged: db }: EngineContext, run: Run, { seed, limit }: Options): Draw | undefined {
  const drawn = limit === undefined ? undefined : planProbes(db, { run: run.id, probes: ['blank'], limit }).drawn
  return probesOf(db, run.id).find(
    (probe) =>
      probe.runId &&
      !findRun(db, probe.runId).record &&
      probe.seed === (seed ?? probe.seed) &&
      probe.drawn === (drawn ?? probe.drawn),
  )
}

async function driveProbes(context: EngineContext, runs: Run[], options: Options): Promise<Output> {
  const imported = runs.map((run) => (run.record ? undefined : importedDraw(context, run, options)))
  const called = runs.filter((_, at) => !imported[at])
  const forecasts = []
  for (const run of called) forecasts.push(await forecastFor(context, run, options))
  const text = forecasts.map((forecast) => forecast.text).join('\n')
  if (options.estimate)
    return {
      json: runs.length === 1 ? (forecasts[0]?.json ?? null) : { runs: forecasts.map(({ json }) => json) },
      text,
    }
  if (text) console.error(plain(text))

  let isStopped = false
  for (const run of called) {
    const job = startProbing(context, requestFor(run, options), (request) => planProbes(context.judged, request))
    isStopped = await followJob(job).then(
      () => false,
      (error) => {
        if (error instanceof InputError) throw error
        if (failureOf(error).problem.code !== 'stopped') warn(explained(error))
        return true
      },
    )
    if (isStopped) break
  }
  if (isStopped) warn('The probes are not finished. The same command goes on from here.')
  return { ...reportOutput(context, runs, imported[0] ?? forecasts[0]?.draw, options), failed: isStopped }
}

export function probeCommand(): Command {
  const list = PROBE_NAMES.map(
    (name) => `  ${name.padEnd(12)}${PROBES[name].does}. A good model ${PROBES[name].expected}`,
  )
  const command = new Command('probe')
    .description('see whether a model reads the expression and looks at the image, or takes shortcuts')
    .argument('<run...>', 'several are set side by side')
    .option(
      '--probes <names>',
      'with commas between (default: all, but paraphrase only with a chat model)',
      parseProbes,
    )
    .option(
      '--limit <n>',
      `the samples to draw (default: ${DEFAULT_PROBE_SAMPLES})`,
      wholeNumber(1, MOST_PROBE_SAMPLES),
    )
    .option('--seed <s>', 'of the draw and the changes (default: 0)', wholeNumber(0))
    .option(
      '--paraphraser <model@url>',
      "the chat model that paraphrases, or the JSON of a role (default: the run's own)",
      parseModel,
    )
    .option('--estimate', 'print the expected calls, tokens and cost, and run nothing')
    .option('--export <folder>', 'write the images and samples.jsonl there, for a model that runs elsewhere')
    .addOption(
      new Option('--answers <file...>', "read that model's predictions for them").conflicts(['export', 'estimate']),
    )
    .addOption(labelsOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      `\nProbes:\n${list.join('\n')}\n\nThe config is the run's own: --set takes caps, concurrency and keys. --box and --map go with --answers.`,
    )
  return withAnswerOptions(withConfigOptions(command)).action(
    action<Options>(({ context, args, options }) => {
      const runs = [...new Set(args)].map((name) => findRun(context.db, name))
      const [run] = runs as [Run]
      const most = (options.export ?? options.answers) === undefined ? MOST_RUNS : 1
      if (runs.length > most) throw new InputError(`This takes at most ${plural(most, 'run')}.`)
      if (options.answers) return readAnswers(context, run, options, options.answers)
      return options.export === undefined
        ? driveProbes(context, runs, options)
        : exportProbes(context, run, options, options.export)
    }),
  )
}
