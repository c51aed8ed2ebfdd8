import { isDeepStrictEqual } from 'node:util'
import type { ExperimentPlan, ExperimentRequest } from '../../contract/analysis.ts'
import type { Estimate, RunRequest } from '../../contract/runs.ts'
import type { Settings } from '../../core/config/settings.ts'
import { InputError } from '../../core/errors.ts'
import { notesOn, variantsOf } from '../../core/experiments/presets.ts'
import { carriedOver } from '../../core/methods/schema.ts'
import { sameExcept } from '../../core/runs/differences.ts'
import type { Setup } from '../../core/runs/layers.ts'
import { retiredNotes } from '../../core/runs/record.ts'
import { planRun, storeRun } from '../runs/create-run.ts'
import { estimateRun, sumEstimates } from '../runs/estimate.ts'
import { checkBeforeRunning } from '../runs/models-for.ts'
import { hasWorkLeft } from '../runs/resumable.ts'
import type { Services } from '../runs/services.ts'
import { findDataset } from '../store/datasets.ts'
import { newOwner, repliesOpenTo } from '../store/reply-sources.ts'
import { sampleIdsOf } from '../store/run-samples.ts'
import { findRun, freeRunName, type Run } from '../store/runs.ts'
import { serverFactsOf } from '../store/server-facts.ts'
import { storedServers } from '../store/servers.ts'
import { type TrialDesign, trialDesignOf } from '../store/trials.ts'
import { underLabels } from '../store/under-labels.ts'
import { write } from '../store/write.ts'
import { holdsExactly, isMadeFrom, runsLike } from './relatives.ts'

interface PlannedRun extends Setup {
  name: string
  /** A run with this config and these samples, which is used in place of a new one. */
  existing: Run | undefined
}

interface Experiment {
  source: Run
  sampleIds: readonly number[]
  chosenBy: string | null
  trial: TrialDesign | null
  runs: PlannedRun[]
  notes: string[]
  /** For all its new runs together. */
  limits: Settings['limits']
}

function requestFor(source: Run, settings: Settings, sampleIds: readonly number[]): RunRequest {
  const { name, datasetId: dataset, labels } = source
  return { name, dataset, labels, settings, sampleIds: [...sampleIds], reuse: [source.id] }
}

/** Checks everything and stores nothing. */
export async function planExperiment(services: Services, request: ExperimentRequest): Promise<Experiment> {
  const { db } = services
  const { preset, split, limit, seed } = request
  const source = findRun(db, request.from)
  const { record } = source
  if (!record || !source.settings)
    throw new InputError(`"${source.name}" holds another system's predictions, so it has no config to change.`)
  const isFrozen = record.plan.stages.includes('describe')
  const variants = variantsOf(preset, carriedOver(source.settings), { ...request, servers: storedServers(db) })
  const [{ settings, config }] = variants as [(typeof variants)[0]]

  const pool = sampleIdsOf(underLabels(db, source.labels), source.id, preset === 'diagnose' ? 'wrong picks' : 'all')
  if (preset === 'diagnose' && pool.length === 0) throw new InputError(`"${source.name}" has no wrong picks to rerun.`)
  const { sampleIds } = planRun(db, { ...requestFor(source, settings, pool), split, limit, seed })
  if (preset !== 'repeats' && variants.every((each) => sameExcept(each.record, record)))
    throw new InputError(`"${source.name}" has that config already, so the experiment would change nothing.`)
  if (isFrozen && (preset === 'selectors' || preset === 'diagnose'))
    await checkFrozen(services, source, settings, sampleIds)

  const { fingerprint } = findDataset(db, source.datasetId)
  const runs = variants
    .filter((variant) => variants.find((first) => sameExcept(first.record, variant.record)) === variant)
    .map(({ suffix, ...setup }) => {
      const alike = runsLike(db, { ...source, record: setup.record }).filter(
        (run) => run.datasetFingerprint === fingerprint && holdsExactly(db, run, sampleIds),
      )
      // A run of the same config that was made from another may have asked another model.
      const existing = alike.find(({ id }) => id === source.id) ?? alike.find((run) => isMadeFrom(db, run, source))
      return { ...setup, existing, name: existing?.name ?? freeRunName(db, `${request.name ?? source.name}-${suffix}`) }
    })
  const notes = [...retiredNotes(source), ...notesOn(preset, record, config, serverFactsOf(db, source.id))]
  if (preset === 'selectors' && isFrozen && source.finished - source.errors < source.total)
    notes.push(`"${source.name}" has not described all its samples. The rest are described once, for all the new runs.`)
  const chosenBy = preset === 'diagnose' ? source.name : source.chosenBy
  const trial = sampleIds.length === source.total ? trialDesignOf(db, source.id) : null
  return { source, sampleIds, chosenBy, trial, runs, notes, limits: settings.limits }
}

/** Stored calls are what freezes the earlier stages. A rehearsal that needs any other than the selector's shows a gap. */
async function checkFrozen(services: Services, source: Run, settings: Settings, ids: readonly number[]): Promise<void> {
  const answered = new Set(sampleIdsOf(services.db, source.id, 'answered'))
  const rehearsed = ids.filter((id) => answered.has(id))
  if (rehearsed.length === 0) return
  const { selector, segmenter, ...earlier } = (await estimateRun(services, requestFor(source, settings, rehearsed)))
    .byRole
  const roles = Object.keys(earlier).join(', ')
  if (roles) {
    throw new InputError(
      `The candidates and descriptions of "${source.name}" cannot be frozen: the ${roles} would be asked again. Its calls are not stored in this workspace, or its config, models or images have changed. Make a new run from it, and start from that.`,
    )
  }
}

export function outlineOf({ runs, sampleIds, notes, limits }: Experiment): ExperimentPlan {
  return {
    runs: runs.map(({ name, existing }) => ({ name, id: existing?.id ?? null })),
    samples: sampleIds.length,
    notes,
    limits,
  }
}

export async function estimateExperiment(
  services: Services,
  { source, runs, sampleIds }: Experiment,
): Promise<Estimate> {
  const estimates: Estimate[] = []
  for (const { settings } of runs) estimates.push(await estimateRun(services, requestFor(source, settings, sampleIds)))
  return sumEstimates(estimates, sampleIds.length)
}

/** Stores the runs that are new, all or none, and returns every run. The caller drives those with work left. */
export function createExperiment(
  services: Services,
  { source, runs, sampleIds, chosenBy, trial }: Experiment,
): Promise<Run[]> {
  const { db } = services
  // With one owner they share their earlier stages, and their caps.
  const owner =
    runs.find(({ existing }) => existing?.parentId === source.id && hasWorkLeft(existing))?.existing?.owner ??
    newOwner()
  const sources = repliesOpenTo(db, source)
  const store = ({ name, existing, ...setup }: PlannedRun): Run => {
    if (existing) return existing
    checkBeforeRunning(services, setup.config)
    const run = { name: freeRunName(db, name), datasetId: source.datasetId, parentId: source.id, ...setup, sampleIds }
    return findRun(
      db,
      storeRun(db, { ...run, labels: source.labels, owner, sources, chosenBy, trial, warnings: retiredNotes(source) }),
    )
  }
  return write(db, () => runs.map(store))
}

/** The patches that give a run which exists the caps that this request names. */
export function capsFor({ source, limits }: Experiment, run: Run): unknown[] {
  return run.id === source.id || isDeepStrictEqual(limits, source.record?.config.limits) ? [] : [{ limits }]
}
