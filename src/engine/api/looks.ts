import { implement, type Router } from '@orpc/server'
import { type Embedded, looksContract } from '../../contract/looks.ts'
import { MATCHER } from '../../core/config/settings.ts'
import { messageOf } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import type { Box } from '../../core/geometry/box.ts'
import { quantised } from '../../core/looks/vectors.ts'
import type { JobControl, StartedJob } from '../jobs/jobs.ts'
import type { MatchCall, ModelChoice } from '../models/vision/calls.ts'
import type { Services } from '../runs/services.ts'
import { findDataset } from '../store/datasets.ts'
import { descriptionEmbedding, looksStatusOf, saveDescription, saveEmbedding } from '../store/embeddings.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { inJobWorker } from './work.ts'

/** As in a run, 8 bits are the quicker on a CPU alone. */
async function readyMatcher({ weights, vision }: Services, job?: JobControl): Promise<ModelChoice> {
  const { provider } = await vision.provider('auto')
  const model = { id: MATCHER, precision: provider === 'cpu' ? 'int8' : 'fp32' } as const
  await weights.ensure(model, job?.report, job?.signal)
  return model
}

async function embed({ vision, visionQueue }: Services, call: MatchCall): Promise<Int8Array[]> {
  const { embeddings = [] } = await visionQueue.add(() => vision.match({ ...call, wantsEmbeddings: true }))
  return embeddings.map(quantised)
}

async function embedDataset(services: Services, datasetId: number, job: JobControl): Promise<Embedded> {
  const { db, images } = services
  const wanted = await inJobWorker(services, 'unembeddedIn', datasetId, job)
  const model = wanted.length > 0 ? await readyMatcher(services, job) : { id: MATCHER }
  const unread: string[] = []
  for (const [done, { imageId, path, targets }] of wanted.entries()) {
    job.signal.throwIfAborted()
    job.report({ step: 'Embedding images', done, total: wanted.length })
    const inspected = await images.inspect(path).catch((error) => void unread.push(messageOf(error)))
    if (!inspected) continue
    const { hash, width, height } = inspected
    const whole = { x1: 0, y1: 0, x2: width, y2: height }
    // Of several targets, the first stands for the sample.
    const boxes = targets.map((target) => (target ? (JSON.parse(target)[0] as Box) : whole))
    const vectors = await embed(services, { model, image: { path, hash }, boxes, phrases: [] })
    const save = (): void => {
      for (const [at, target] of targets.entries()) saveEmbedding(db, imageId, target, vectors[at] as Int8Array)
    }
    await write(db, save, { waitsForDisk: false })
  }
  job.report({ step: 'Grouping look-alikes', done: 0, total: 1 })
  await inJobWorker(services, 'clusterTargets', datasetId, job)
  const warnings =
    unread.length > 0 ? [`${plural(unread.length, 'image')} could not be read: ${examples(unread, 1)}`] : []
  return { images: wanted.length - unread.length, warnings }
}

/** What was embedded before a stop is kept, and the next start goes on from there. */
export function startEmbedding(services: Services, dataset: string | number): StartedJob<Embedded> {
  const { id, name } = findDataset(services.db, dataset)
  const known = services.jobs.find('embed', id)
  if (known?.state().status === 'running') return known as StartedJob<Embedded>
  return services.jobs.start({ kind: 'embed', title: `Embed ${name}`, subject: id }, (job) =>
    embedDataset(services, id, job),
  )
}

/** Stores a description's embedding, by which the filters then rank. */
export async function embedDescription(services: Services, description: string | undefined): Promise<void> {
  const { db } = services
  if (!description || descriptionEmbedding(db, description)) return
  // With no box, no image is read. The model was trained on lower case.
  const call = { image: { path: '', hash: '' }, boxes: [], phrases: [description.toLowerCase()] }
  const [vector] = await embed(services, { ...call, model: await readyMatcher(services) })
  await write(db, () => saveDescription(db, description, vector as Int8Array), { waitsForDisk: false })
}

export function looksRouter(context: EngineContext): Router<typeof looksContract, object> {
  const os = implement(looksContract)
  return {
    status: os.status.handler(({ input }) => looksStatusOf(context.db, input.datasetId)),
    embed: os.embed.handler(({ input }) => ({ jobId: startEmbedding(context, input.datasetId).id })),
  }
}
