import { hash } from 'node:crypto'
import { extname } from 'node:path'
import { DEFAULT_PROBE_SAMPLES, type Draw, type ProbeRequest } from '../../../contract/probes.ts'
import { InputError } from '../../../core/errors.ts'
import { formatCount, plural } from '../../../core/format.ts'
import type { Size } from '../../../core/geometry/box.ts'
import type { Transform } from '../../../core/geometry/transform.ts'
import { baselinesOn } from '../../../core/probes/baselines.ts'
import { deriveSample, languageOf, PROBE_NAMES } from '../../../core/probes/probes.ts'
import { probeSampleId } from '../../../core/probes/sample-id.ts'
import { isSkipped } from '../../../core/probes/skips.ts'
import { randomFor } from '../../../core/random.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import type { Derivation } from '../../store/derived-datasets.ts'
import { answeredSamples, paraphraseOf, type StoredProbe } from '../../store/probes.ts'
import { findRun, type Run } from '../../store/runs.ts'
import { loadSample, type Sample, segmentationOf, sizedSamples } from '../../store/samples.ts'
import { paraphraserFor } from './paraphrase.ts'

export interface PlannedProbe extends Derivation, Pick<StoredProbe, 'name' | 'skipped' | 'paraphraser'> {}

export interface ProbePlan extends Draw {
  sourceId: number
  pool: number
  probes: PlannedProbe[]
  /** The expressions that have no paraphrase yet. Until they have, a stand-in takes its place. */
  unworded: string[]
  notes: string[]
}

function requireProbeable(db: Database, { name, datasetId, record }: Run): void {
  if (findDataset(db, datasetId).derivedFrom !== null)
    throw new InputError(`"${name}" answers a probe itself. Probe the run that it was made from.`)
  if (record?.config.oracle)
    throw new InputError(`"${name}" is an oracle, which is shown the ground truth, so a probe would tell nothing.`)
}

/** By each sample's own lot, so that runs with other samples still meet on those that they share. */
function drawFrom(
  db: Database,
  run: Run,
  limit: number,
  seed: number,
): { samples: Sample[]; pool: number; notes: string[] } {
  const answered = answeredSamples(db, run.id)
  if (answered.length === 0)
    throw new InputError(`"${run.name}" has answered no labelled sample, so there is nothing to probe.`)
  const pool = answered.filter(({ hasImage }) => hasImage)
  if (pool.length === 0)
    throw new InputError(`A probe needs images, and no sample of "${run.name}" has its image.`, {
      code: 'image-missing',
    })
  const samples = pool
    .map(({ id, sourceId }) => ({ id, lot: randomFor(seed, 'draw', sourceId)() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, limit)
    .map(({ id }) => loadSample(db, id))
    .sort((a, b) => a.imageId - b.imageId || a.id - b.id)
  const notes =
    pool.length < answered.length
      ? [
          `The draw is from the ${formatCount(pool.length)} of its ${plural(answered.length, 'sample')} that have their image.`,
        ]
      : []
  return { samples, pool: pool.length, notes }
}

/** Unlike the source's, so that no search for images takes the unchanged file for a changed one. */
function imageNameOf({ imageName, imagePath }: Sample, transform: Transform | null): string {
  const digest = hash('sha256', JSON.stringify([imageName, transform])).slice(0, 16)
  return transform ? `${transform.kind}-${digest}.png` : `same-${digest}${extname(imagePath ?? '').toLowerCase()}`
}

/** Draws and derives, and stores nothing. It reads the whole dataset: call it in a child or a command. */
export function planProbes(db: Database, request: ProbeRequest): ProbePlan {
  const { limit = DEFAULT_PROBE_SAMPLES, seed = 0 } = request
  const run = findRun(db, request.run)
  requireProbeable(db, run)
  const paraphraser = paraphraserFor(db, request)?.config.captioner.model ?? null
  const names = PROBE_NAMES.filter((name) => request.probes?.includes(name) ?? (name !== 'paraphrase' || paraphraser))
  const { samples, pool, notes } = drawFrom(db, run, limit, seed)
  if (!request.probes && !paraphraser) notes.push('Paraphrase is left out, since no chat model was named for it.')

  const labels = sizedSamples(db, run.datasetId)
  const language = languageOf(labels.map(({ expression }) => expression))
  const hitsOn = baselinesOn(labels, run.rule)
  const unworded = new Set<string>()
  const reworded = (expression: string): string | undefined => {
    if (!paraphraser || !names.includes('paraphrase')) return undefined
    const known = paraphraseOf(db, paraphraser, expression)
    if (known === undefined) unworded.add(expression)
    return known ?? `${expression}, that one`
  }
  const sources = samples.map((source) => {
    const { sourceId: id, imageName: image, imageId, expression, truth, width, height } = source
    const size = { width, height } as Size
    const outline = { segmentation: segmentationOf(db, source.id), paraphrase: reworded(expression) }
    return {
      source,
      hits: hitsOn({ imageId, truth, size }),
      probed: { id, image, size, expression, truth: truth ?? [], ...outline },
    }
  })

  const probes = names.map((name): PlannedProbe => {
    const probe: Omit<PlannedProbe, 'key'> = {
      name,
      samples: [],
      skipped: [],
      paraphraser: name === 'paraphrase' ? paraphraser : null,
    }
    for (const { source, hits, probed } of sources) {
      const made = deriveSample(name, probed, seed, language)
      if (isSkipped(made)) probe.skipped.push([source.id, made.skip])
      else
        probe.samples.push({
          ...made,
          id: probeSampleId(name, seed, probed.id),
          image: imageNameOf(source, made.transform),
          source,
          hits,
        })
    }
    // Neither a moved folder nor another sample's new label makes it another probe.
    const content = probe.samples.map(({ source, hits, ...made }) => [source.id, source.expression, source.truth, made])
    return { ...probe, key: hash('sha256', JSON.stringify([name, seed, probe.paraphraser, probe.skipped, content])) }
  })
  return { sourceId: run.id, seed, drawn: samples.length, pool, probes, unworded: [...unworded], notes }
}
