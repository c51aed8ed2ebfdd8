import type { ProbeRequest } from '../../../contract/probes.ts'
import { InputError } from '../../../core/errors.ts'
import type { Setup } from '../../../core/runs/layers.ts'
import { retiredMethodOf } from '../../../core/runs/record.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { derivedDatasetOf, insertDerivedDataset } from '../../store/derived-datasets.ts'
import { probeRunIdsOf, probesOfDraw, type StoredProbe, saveProbe } from '../../store/probes.ts'
import { newOwner, repliesOpenTo } from '../../store/reply-sources.ts'
import { runnableSamples } from '../../store/run-samples.ts'
import { findRun, freeRunName, insertRun, type Run } from '../../store/runs.ts'
import { copyServerFacts } from '../../store/server-facts.ts'
import { storedServers } from '../../store/servers.ts'
import { checkBeforeRunning } from '../models-for.ts'
import { hasWorkLeft, resumedSetup } from '../resumable.ts'
import type { RunServices } from '../runner.ts'
import type { ProbePlan } from './plan.ts'

/** The run's own config. Under any other, a changed answer could be the config's doing. */
export function setupToProbe(services: RunServices, source: Run, { patches }: Pick<ProbeRequest, 'patches'>): Setup {
  const { name, record } = source
  if (!record)
    throw new InputError(`"${name}" holds another system's predictions, so it cannot be asked again from here.`, {
      code: 'not-callable',
    })
  const retired = retiredMethodOf(record)
  if (retired)
    throw new InputError(`"${name}" was made by ${retired}, which no longer runs, so it cannot be probed.`, {
      code: 'method-retired',
    })
  if (services.runner.isRunning(source.id))
    throw new InputError(`"${name}" is running, so a draw of its answers would not hold. Let it end, or pause it.`)
  const { readsAgain, ...setup } = resumedSetup(
    { ...source, pauseProblem: null },
    { patches, servers: storedServers(services.db) },
  )
  checkBeforeRunning(services, setup.config)
  return setup
}

/** Stores the derived datasets that are new, and returns the plan's probes. Call it inside a write. */
export function storeProbes(db: Database, { sourceId, seed, drawn, probes }: ProbePlan): StoredProbe[] {
  const dataset = findDataset(db, findRun(db, sourceId).datasetId)
  const ids = probes.map(({ name, skipped, paraphraser, ...derivation }) => {
    const datasetId = derivedDatasetOf(db, derivation.key) ?? insertDerivedDataset(db, dataset, name, derivation)
    return saveProbe(db, { sourceId, name, seed, drawn, datasetId, skipped, paraphraser })
  })
  return probesOfDraw(db, sourceId, { seed, drawn }).filter(({ id }) => ids.includes(id))
}

/** Gives each probe that has samples a run, if it has none, and returns their ids. Call it inside a write. */
export function storeProbeRuns(db: Database, source: Run, setup: Setup, probes: readonly StoredProbe[]): number[] {
  // With one owner they share their calls and their caps.
  const owner =
    probeRunIdsOf(db, source.id)
      .map((id) => findRun(db, id))
      .find(hasWorkLeft)?.owner ?? newOwner()
  return probes.flatMap(({ id, name, datasetId, runId }) => {
    const sampleIds = runnableSamples(db, datasetId, null).map((sample) => sample.id)
    if (runId !== null || sampleIds.length === 0) return runId ?? []
    const made = insertRun(db, {
      ...setup,
      name: freeRunName(db, `${source.name}/${name}`),
      datasetId,
      parentId: source.id,
      probeId: id,
      chosenBy: source.chosenBy,
      owner,
      sources: repliesOpenTo(db, source),
      sampleIds,
    })
    copyServerFacts(db, source.id, made)
    return made
  })
}
