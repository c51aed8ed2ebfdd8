import type { OnProgress } from '../../../contract/jobs.ts'
import type { ImportedAnswers, ProbeAnswers } from '../../../contract/probes.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { PROBE_NAMES, PROBES } from '../../../core/probes/probes.ts'
import { readProbeSampleId } from '../../../core/probes/sample-id.ts'
import type { Database } from '../../store/database.ts'
import { saveMapping } from '../../store/mappings.ts'
import { probesOf, type StoredProbe, saveProbe } from '../../store/probes.ts'
import { findRun, freeRunName, insertRun, type Run } from '../../store/runs.ts'
import { type SizedSample, sizedSamples } from '../../store/samples.ts'
import { moveToTrash } from '../../store/trash.ts'
import { nameOfPacked } from '../embedded-images.ts'
import { fileRulesOf, fitConventions } from './conventions.ts'
import { saveAnswers } from './import-predictions.ts'
import { matchRows } from './match.ts'
import { type Candidates, type StagedPredictions, stagePredictions } from './stage.ts'

type Offered = StoredProbe & { samples: Map<string, SizedSample> }

function offeredProbes(db: Database, run: Run, { probes, seed }: ProbeAnswers): Offered[] {
  const all = probesOf(db, run.id)
  const wanted = all.filter((probe) => (probes?.includes(probe.name) ?? true) && probe.seed === (seed ?? probe.seed))
  if (wanted.length === 0) {
    const which = `${probes?.join(' or ') ?? 'probe'}${seed === undefined ? '' : ` with seed ${seed}`}`
    throw new InputError(
      `"${run.name}" has no ${which} to answer. ${all.length > 0 ? offerOf(all) : 'Export its probes first.'}`,
    )
  }
  // Without splits, since rows are not to be matched split by split.
  const samplesOf = (probe: StoredProbe): Offered['samples'] =>
    new Map(sizedSamples(db, probe.datasetId).map((sample) => [sample.sourceId, { ...sample, split: null }]))
  return wanted.map((probe) => ({ ...probe, samples: samplesOf(probe) }))
}

function offerOf(probes: readonly StoredProbe[]): string {
  const bySeed = [...Map.groupBy(probes, ({ seed }) => seed)].map(
    ([seed, own]) =>
      `${PROBE_NAMES.filter((name) => own.some((probe) => probe.name === name)).join(', ')} with seed ${seed}`,
  )
  return `Expected are answers for ${bySeed.join('; or ')}.`
}

/** The probes of one draw, the latest of each name. */
function drawsOf(offered: readonly Offered[]): Offered[][] {
  const byDraw = Map.groupBy(offered, ({ seed, drawn }) => `${seed} ${drawn}`)
  return [...byDraw.values()].map((own) =>
    PROBE_NAMES.flatMap((name) => own.find((probe) => probe.name === name) ?? []),
  )
}

function candidatesOf(run: Run, offered: readonly Offered[]): Candidates {
  const byId = new Map(offered.toReversed().flatMap(({ samples }) => [...samples]))
  const [latest = []] = drawsOf(offered)
  const inLatest = latest.flatMap(({ samples }) => [...samples.keys()].map((id) => byId.get(id) as SizedSample))
  return {
    samples: [...byId.values()],
    match(targets, path) {
      const stray = targets.find(({ id }) => readProbeSampleId(id) && !byId.has(id as string))
      const parts = readProbeSampleId(stray?.id)
      if (parts) {
        const isOffered = offered.some(({ name, seed }) => name === parts.name && seed === parts.seed)
        throw new InputError(
          isOffered
            ? `${path} answers ${parts.name} for "${parts.sourceId}", which is not in the draw from "${run.name}". These may be another run's probes.`
            : `${path} answers the probe ${parts.name} with seed ${parts.seed}. ${offerOf(offered)}`,
        )
      }
      if (targets.some(({ id }) => readProbeSampleId(id))) return targets.map(({ id }) => byId.get(id ?? ''))
      // Several probes have the same true boxes, and the run's own predictions have them too.
      const isTold = targets.every(
        ({ id, clues }) => (clues?.image && clues.expression) || (latest.length === 1 && id === undefined),
      )
      if (isTold) return matchRows(targets, inLatest, path, true)
      throw new InputError(
        `The rows of ${path} do not say which probe they answer. Give each the id that it has in samples.jsonl, such as "${inLatest[0]?.sourceId}", or its image and expression.`,
      )
    },
  }
}

/** Of the draws that hold all these answers, the smallest. */
function drawAnswered(offered: readonly Offered[], { positions }: StagedPredictions): Offered[] {
  const ids = [...positions.keys()].map(({ sourceId }) => sourceId)
  const [draw] = drawsOf(offered)
    .filter((probes) => ids.every((id) => probes.some(({ samples }) => samples.has(id))))
    .sort(([a], [b]) => (a?.drawn ?? 0) - (b?.drawn ?? 0))
  if (draw) return draw
  throw new InputError('These answers are for several seeds or draws. Import those of each by themselves.')
}

/** Reads and checks the files. Each probe comes with the positions of its samples' rows. */
async function stageAnswers(db: Database, request: ProbeAnswers, report: OnProgress) {
  const run = findRun(db, request.run)
  const offered = offeredProbes(db, run, request)
  const source = { ...request, dataset: run.datasetId, rule: run.rule }
  const staged = await stagePredictions(db, source, {
    report,
    keepImage: nameOfPacked,
    among: candidatesOf(run, offered),
  })
  if (staged.unmatched.length > 0)
    throw new InputError(
      `${plural(staged.unmatched.length, 'row')} matched no sample of the probes: ${examples(staged.unmatched, 2)}.`,
    )
  const probes = drawAnswered(offered, staged)
  const answersTo = ({ samples }: Offered): [SizedSample, number][] =>
    [...staged.positions].flatMap(([{ sourceId }, position]) => {
      const own = samples.get(sourceId)
      return own ? [[own, position]] : []
    })

  const answered = probes
    .map((probe) => ({ ...probe, positions: new Map(answersTo(probe)) }))
    .filter(({ positions }) => positions.size > 0)
  const rules = fileRulesOf(staged, source)
  // Where the meaning was taken away, answers need fit the labels under no convention.
  const telling = new Map(
    probes.filter(({ name }) => PROBES[name].keepsMeaning || name === 'shuffle').flatMap(answersTo),
  )
  return { run, staged, answered, rules, ...fitConventions({ ...staged, positions: telling }, rules) }
}

export async function previewProbeAnswers(
  db: Database,
  request: ProbeAnswers,
  report: OnProgress,
): Promise<ImportedAnswers['probes']> {
  const { answered } = await stageAnswers(db, request, report)
  return answered.map(({ name, positions }) => ({ name, samples: positions.size }))
}

/** Makes a run for each probe that the files answer, all or nothing. */
export async function importProbeAnswers(
  db: Database,
  request: ProbeAnswers,
  report: OnProgress,
): Promise<ImportedAnswers> {
  const { run, staged, answered, rules, fits, misreading } = await stageAnswers(db, request, report)
  if (misreading) throw new InputError(misreading.message, misreading.problem)

  const save = (): ImportedAnswers => {
    const warnings = [...staged.warnings]
    const saved = answered.map((probe) => {
      const { samples, positions, id: probeId, runId: earlierId, ...stored } = probe
      if (earlierId !== null) {
        moveToTrash(db, 'run', findRun(db, earlierId))
        warnings.push(`The earlier answers to ${probe.name} are in the trash.`)
      }
      if (positions.size < samples.size)
        warnings.push(
          `There is no row for ${formatCount(samples.size - positions.size)} of the ${plural(samples.size, 'sample')} of ${probe.name}.`,
        )
      const name = freeRunName(db, `${run.name}/${probe.name}`)
      const { datasetId } = probe
      const runId = insertRun(db, {
        name,
        datasetId,
        parentId: run.id,
        probeId,
        chosenBy: run.chosenBy,
        record: null,
        settings: null,
        sampleIds: [],
      })
      saveProbe(db, stored)
      saveAnswers(db, { runId, name }, { ...staged, positions }, { rules, fits }, report)
      return { name: probe.name, samples: positions.size }
    })
    if (request.saveMapping) saveMapping(db, 'predictions', request.saveMapping, request)
    const { seed, drawn } = answered[0] as Offered
    return { runId: run.id, draw: { seed, drawn }, probes: saved, warnings }
  }
  return db.transaction(save).immediate()
}
