import { implement, type Router } from '@orpc/server'
import { type Label, madeMaskSchema } from '../../contract/annotate.ts'
import { type FilledMasks, MOST_MASKED_BOXES, masksContract } from '../../contract/masks.ts'
import { SEGMENTER } from '../../core/config/settings.ts'
import { InputError } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import type { JobControl, StartedJob } from '../jobs/jobs.ts'
import { type Asking, URGENCY } from '../review/mask-maker.ts'
import { unlessAborted } from '../runs/models-for.ts'
import { findDataset } from '../store/datasets.ts'
import { labelledSample } from '../store/labels.ts'
import { offerMask, unmaskedSamples } from '../store/made-masks.ts'
import { fieldsOf, hasSample, loadSample } from '../store/samples.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { downloadWeights } from './work.ts'

const NEVER = new AbortController().signal

/** The download is a job of its own, which goes on when the one who asked has left. */
async function readySam(context: EngineContext, signal: AbortSignal): Promise<void> {
  if (!context.weights.status(SEGMENTER).ready) await unlessAborted(downloadWeights(context, SEGMENTER).ended, signal)
  await context.weights.ensure(SEGMENTER, undefined, signal)
}

/** For the boxes that the sample has now. Whatever happens to it meanwhile, the mask stays with those. */
async function giveMask(
  { db, masks }: EngineContext,
  sampleId: number,
  asking: Asking,
  before?: Label,
): Promise<boolean> {
  const { truth: boxes, mask: held } = labelledSample(db, sampleId).label
  if (held || !boxes?.length) return false
  if (boxes.length > MOST_MASKED_BOXES)
    throw new InputError(`SAM makes a mask for up to ${MOST_MASKED_BOXES} boxes, and this sample has ${boxes.length}.`)
  // A file that was exported from here says which of its masks are SAM's.
  const inFile = madeMaskSchema.shape.origin.safeParse(fieldsOf(db, sampleId)?.mask_origin).data ?? null
  const earlier = before?.mask && {
    boxes: before.truth ?? [],
    mask: { ...before.mask, origin: before.mask.origin ?? inFile },
  }
  const mask = await masks.make({ imageId: loadSample(db, sampleId).imageId, boxes, clicks: [], earlier }, asking)
  return mask !== null && write(db, () => offerMask(db, sampleId, { truth: boxes, ...mask }))
}

const subjectOf = (sampleId: number): string => `sample ${sampleId}`

/** After an edit of a sample's boxes. It waits only where that is quick: a box is never held up by its mask. */
export async function followWithMask(context: EngineContext, sampleId: number, before?: Label): Promise<void> {
  const { truth, mask } = labelledSample(context.db, sampleId).label
  if (mask || !truth?.length) return
  const isQuick = await context.masks.isEncoded(loadSample(context.db, sampleId).imageId)
  const spec = { kind: 'masks', title: 'Make a mask', subject: subjectOf(sampleId) } as const
  const { ended } = context.jobs.start(spec, async ({ signal }) => {
    await readySam(context, signal)
    await giveMask(context, sampleId, { urgency: URGENCY.saved, signal }, before).catch((error) => {
      // Undone meanwhile.
      if (hasSample(context.db, sampleId)) throw error
    })
  })
  // A failure is the job's to show, since the edit is saved.
  if (isQuick) await Promise.allSettled([ended])
}

/** Resolves once the boxes that were just accepted have their masks. */
export async function masksOfEdits({ jobs }: EngineContext): Promise<void> {
  const waiting = jobs.list('masks').filter(({ subject }) => typeof subject === 'string')
  await Promise.allSettled(waiting.map(({ id }) => jobs.get(id)?.ended))
}

async function fillDataset(context: EngineContext, datasetId: number, job: JobControl): Promise<FilledMasks> {
  const wanted = unmaskedSamples(context.db, datasetId)
  if (wanted.length > 0) await context.weights.ensure(SEGMENTER, job.report, job.signal)
  const refusals: string[] = []
  let made = 0
  for (const [done, { id, sourceId }] of wanted.entries()) {
    job.signal.throwIfAborted()
    job.report({ step: 'Making masks', done, total: wanted.length })
    try {
      made += Number(await giveMask(context, id, { urgency: URGENCY.ahead, signal: job.signal }))
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      refusals.push(`${sourceId}: ${error.message}`)
    }
  }
  const warnings =
    refusals.length > 0 ? [`No mask for ${plural(refusals.length, 'sample')}. ${examples(refusals, 1)}`] : []
  return { made, warnings }
}

/** Each mask is saved as it is made, and the next start goes on from there. */
export function startFilling(context: EngineContext, dataset: string | number): StartedJob<FilledMasks> {
  const { id, name } = findDataset(context.db, dataset)
  const known = context.jobs.find('masks', id)
  if (known?.state().status === 'running') return known as StartedJob<FilledMasks>
  const spec = { kind: 'masks', title: `Make the masks of ${name}`, subject: id } as const
  return context.jobs.start(spec, (job) => fillDataset(context, id, job))
}

export function masksRouter(context: EngineContext): Router<typeof masksContract, object> {
  const { masks } = context
  const os = implement(masksContract)
  return {
    prepare: os.prepare.handler(async ({ input: { imageId }, signal = NEVER }) => {
      await readySam(context, signal)
      // A first mask loads the decoder, and hands it the image.
      const boxes = [{ x1: 0, y1: 0, x2: 1, y2: 1 }]
      await masks.make({ imageId, boxes, clicks: [] }, { urgency: URGENCY.onScreen, signal })
      return null
    }),
    encodeAhead: os.encodeAhead.handler(async ({ input, signal = NEVER }) => {
      await readySam(context, signal)
      // An image that cannot be read says so when it is opened.
      for (const id of input.imageIds) await masks.encode(id, { urgency: URGENCY.ahead, signal }).catch(() => {})
      return null
    }),
    make: os.make.handler(async ({ input, signal = NEVER }) => {
      await readySam(context, signal)
      return masks.make(input, { urgency: URGENCY.onScreen, signal })
    }),
    fill: os.fill.handler(({ input }) => ({ jobId: startFilling(context, input.datasetId).id })),
  }
}
