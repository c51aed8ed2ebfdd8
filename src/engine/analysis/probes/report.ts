import type { Draw, ProbeReport, ProbeReportRequest, ProbeResult, SteadyAccuracy } from '../../../contract/probes.ts'
import { countsOf } from '../../../core/facets/slices.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { byImageOf, figuresOf, type Pair } from '../../../core/probes/figures.ts'
import { PROBES } from '../../../core/probes/probes.ts'
import { readingOf } from '../../../core/probes/reading.ts'
import type { Skip } from '../../../core/probes/skips.ts'
import { rateOf } from '../../../core/statistics/statistics.ts'
import { labelsOf } from '../../store/connection.ts'
import type { Database } from '../../store/database.ts'
import { answersUnder, type ProbeAnswersSoFar, probesOf, probesOfDraw, type StoredProbe } from '../../store/probes.ts'
import { findRun } from '../../store/runs.ts'

export type AnsweredProbe = StoredProbe & ProbeAnswersSoFar

/** A label that has changed since counts as one more reason to skip. */
export function answeredProbes(db: Database, { runId, draw }: ProbeReportRequest): AnsweredProbe[] {
  return probesOfDraw(db, runId, draw).map((probe) => {
    const answers = answersUnder(db, probe)
    const relabelled = answers.relabelled.map((id): [number, Skip] => [id, 'relabelled'])
    return { ...probe, ...answers, skipped: [...probe.skipped, ...relabelled] }
  })
}

/** For each sample that all these probes have answered or skipped, its pairs under them. */
export function pairsBySample(probes: readonly AnsweredProbe[]): Pair[][] {
  const open = new Set(probes.flatMap(({ pending, failed }) => [...pending, ...failed]))
  const pairs = probes.flatMap((probe) => probe.pairs).filter(({ sourceId }) => !open.has(sourceId))
  return [...Map.groupBy(pairs, ({ sourceId }) => sourceId).values()]
}

export const isSteady = (pairs: readonly Pair[]): boolean => pairs.every(({ isRight, wasRight }) => isRight && wasRight)

function steadyOf(all: readonly AnsweredProbe[]): SteadyAccuracy | null {
  const probes = all.filter(({ name, pairs }) => PROBES[name].keepsMeaning && pairs.length > 0)
  const samples = pairsBySample(probes).map((pairs) => ({ ...(pairs[0] as Pair), isSteady: isSteady(pairs) }))
  const { accuracy, interval } = rateOf(byImageOf(samples, (sample) => sample.isSteady))
  if (accuracy === null) return null
  const sourceAccuracy = samples.filter(({ wasRight }) => wasRight).length / samples.length
  return { probes: probes.map(({ name }) => name), samples: samples.length, accuracy, interval, sourceAccuracy }
}

export function resultOf(db: Database, { name, runId, pairs, skipped, pending, failed }: AnsweredProbe): ProbeResult {
  const { samples, ...figures } = figuresOf(name, pairs)
  const isAllSkipped = samples + pending.length + failed.length === 0
  return {
    name,
    samples,
    skipped: skipped.length,
    ...figures,
    ...readingOf(name, { samples, ...figures }),
    ...(isAllSkipped && { sentence: 'This probe would be fair to none of the samples.' }),
    run: runId === null ? null : { id: runId, name: findRun(db, runId).name },
    skips: Object.fromEntries([...countsOf(skipped.map(([, reason]) => reason))].sort((a, b) => b[1] - a[1])),
    pending: pending.length,
    errors: failed.length,
  }
}

function notesOn(db: Database, runId: number, probes: readonly AnsweredProbe[]): string[] {
  const { name, chosenBy } = findRun(db, runId)
  const count = (which: 'pending' | 'failed'): number => probes.reduce((sum, probe) => sum + probe[which].length, 0)
  const paraphraser = probes.find((probe) => probe.paraphraser)?.paraphraser
  return [
    count('pending') > 0 && `${name} has no answer yet for ${plural(count('pending'), 'probed sample')}.`,
    count('failed') > 0 &&
      `${name} ended in an error on ${plural(count('failed'), 'probed sample')}, which no figure counts.`,
    chosenBy && `The results of ${chosenBy} chose the samples of ${name}, so its figures hold for those alone.`,
    paraphraser && `The paraphrases are model-labelled: ${paraphraser} wrote them, and nobody has checked them.`,
  ].filter((note) => typeof note === 'string')
}

const drawOf = ({ seed, drawn }: Draw): Draw => ({ seed, drawn })

export function probeReport(db: Database, request: ProbeReportRequest): ProbeReport {
  const { id, name } = findRun(db, request.runId)
  const probes = answeredProbes(db, request)
  const draws = new Map(probesOf(db, id).map((probe) => [`${probe.seed} ${probe.drawn}`, drawOf(probe)]))
  return {
    run: { id, name },
    scoredAgainst: labelsOf(db),
    draw: probes[0] ? drawOf(probes[0]) : null,
    draws: [...draws.values()],
    probes: probes.map((probe) => resultOf(db, probe)),
    steady: steadyOf(probes),
    notes: notesOn(db, id, probes),
  }
}

/** The others are shown on the first run's draw where they have it, and else on their latest. */
export function probeReports(
  db: Database,
  { runIds, draw }: { runIds: readonly number[]; draw?: Draw | undefined },
): { runs: ProbeReport[]; notes: string[] } {
  const [first] = probesOfDraw(db, runIds[0] as number, draw)
  const shared = first ? drawOf(first) : draw
  const runs = runIds.map((runId) =>
    probeReport(db, { runId, draw: probesOfDraw(db, runId, shared).length > 0 ? shared : undefined }),
  )
  const datasets = runs.flatMap(({ run, draw }) => (draw ? probesOfDraw(db, run.id, draw) : []))
  const unlike = [...Map.groupBy(datasets, ({ name }) => name)]
    .filter(([, own]) => own.some(({ datasetId }) => datasetId !== own[0]?.datasetId))
    .map(([name]) => name)
  const draws = new Set(
    runs.flatMap(({ draw }) => (draw ? `${formatCount(draw.drawn)} samples with seed ${draw.seed}` : [])),
  )
  const notes = [
    draws.size > 0 &&
      `A draw of ${[...draws].join(', and one of ')}. Differences are paired, and intervals are 95% and clustered by image. The word lists of mirror, pad and noun-only are English.`,
    unlike.length > 0 &&
      `The runs did not meet the same samples under ${examples(unlike, 9)}, so compare their changes and not their accuracies.`,
    ...runs.flatMap((report) => report.notes),
  ]
  return { runs, notes: [...new Set(notes.filter((note) => typeof note === 'string'))] }
}
