import type { ProbeForecast, ProbeRequest } from '../../../contract/probes.ts'
import type { Estimate } from '../../../contract/runs.ts'
import { addressOf } from '../../../core/geometry/image-address.ts'
import type { Database } from '../../store/database.ts'
import { type DerivedSample, derivedDatasetOf } from '../../store/derived-datasets.ts'
import { probesOf } from '../../store/probes.ts'
import { repliesOpenTo } from '../../store/reply-sources.ts'
import { findRun } from '../../store/runs.ts'
import type { Sample } from '../../store/samples.ts'
import { estimateFrom, someImages, sumEstimates } from '../estimate.ts'
import type { RunServices } from '../runner.ts'
import { setupToProbe } from './create.ts'
import { estimateParaphrases, paraphraserFor } from './paraphrase.ts'
import type { PlannedProbe, ProbePlan } from './plan.ts'

function samplesLeft(db: Database, sourceId: number, { key, samples }: PlannedProbe): number {
  const datasetId = derivedDatasetOf(db, key)
  const runId = probesOf(db, sourceId).find((probe) => probe.datasetId === datasetId)?.runId
  const run = runId ? findRun(db, runId) : null
  return run ? run.total - run.finished + run.errors : samples.length
}

function unstored({ source, expression, truth, size, transform }: DerivedSample, place: number): Sample {
  return {
    ...source,
    expression,
    truth,
    ...size,
    imageId: place,
    imagePath: addressOf(source.imagePath as string, transform),
  }
}

/** What a plan would cost. An export costs nothing here but its paraphrases. */
export async function forecastProbes(
  services: RunServices,
  request: ProbeRequest & { isExport?: boolean | undefined },
  plan: ProbePlan,
): Promise<ProbeForecast> {
  const { db } = services
  const { sourceId, seed, drawn, pool, unworded, notes } = plan
  const source = findRun(db, sourceId)
  const setup = request.isExport ? null : setupToProbe(services, source, request)
  const probes = plan.probes.map((probe) => ({ ...probe, left: samplesLeft(db, sourceId, probe) }))
  const estimates: Estimate[] = []
  for (const { samples, left } of probes) {
    if (!setup || left === 0) continue
    const rehearsed = someImages([...Map.groupBy(samples, (sample) => sample.source.imageId).values()]).map(unstored)
    estimates.push(await estimateFrom(services, { ...setup, sources: repliesOpenTo(db, source) }, rehearsed, left))
  }
  const paraphraser = unworded.length > 0 ? paraphraserFor(db, request) : null
  return {
    seed,
    drawn,
    pool,
    probes: probes.map(({ name, samples, skipped, left }) => ({
      name,
      samples: samples.length,
      skipped: skipped.length,
      left,
    })),
    estimate:
      setup &&
      sumEstimates(
        estimates,
        probes.reduce((sum, { left }) => sum + left, 0),
      ),
    paraphrasing: paraphraser && {
      ...estimateParaphrases(paraphraser, unworded),
      model: paraphraser.config.captioner.model,
    },
    limits: setup?.config.limits ?? null,
    notes,
  }
}
