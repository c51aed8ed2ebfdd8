import { createReadStream } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import PQueue from 'p-queue'
import type { ProbeFolder, ProbeRow } from '../../contract/probes.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { readProbeSampleId } from '../../core/probes/sample-id.ts'
import { existingImagePath } from '../datasets/image-files.ts'
import type { JobControl } from '../jobs/jobs.ts'
import type { Services } from '../runs/services.ts'
import type { Database } from '../store/database.ts'
import type { StoredProbe } from '../store/probes.ts'
import { segmentationOf, sizedSamples } from '../store/samples.ts'
import { written } from './records.ts'
import { replaceFile } from './replace-file.ts'

const ROWS = 'samples.jsonl'
const IMAGES = 'images'

/** As a dataset's rows, so that the folder imports as one too. */
export function probeRows(db: Database, probes: readonly StoredProbe[]): (ProbeRow & { imageId: number })[] {
  return probes.flatMap(({ name, datasetId }) =>
    sizedSamples(db, datasetId).map(({ id, sourceId, image, imageId, expression, truth, size }) => ({
      id: sourceId,
      image: `${IMAGES}/${image}`,
      expression,
      width: size?.width as number,
      height: size?.height as number,
      bbox_xyxy: written(truth) ?? [],
      segmentation: segmentationOf(db, id) ?? undefined,
      probe: name,
      source_id: readProbeSampleId(sourceId)?.sourceId as string,
      imageId,
    })),
  )
}

/** Only an earlier export of probes is replaced. */
export async function checkProbeFolder(folder: string): Promise<void> {
  const path = join(folder, ROWS)
  const start = await text(createReadStream(path, { end: 40 })).catch(() => '')
  if (start && !readProbeSampleId(start.replace('{"id":"', '')))
    throw new InputError(`${path} exists, and holds no probes. Choose another folder.`)
}

export async function writeProbeFolder(
  { db, images }: Services,
  probes: readonly StoredProbe[],
  folder: string,
  { report, signal }: JobControl,
): Promise<ProbeFolder> {
  const rows = probeRows(db, probes)
  if (rows.length === 0)
    throw new InputError('These probes would be fair to none of the samples, so there is nothing to write.')
  const files = new Map(rows.map(({ image, imageId }) => [image, imageId]))
  const unwritable = (error: unknown): never => {
    throw new InputError(`Cannot write to ${folder}: ${messageOf(error).split(',')[0]}.`)
  }
  await mkdir(join(folder, IMAGES), { recursive: true }).catch(unwritable)
  let done = 0
  const queue = new PQueue({ concurrency: 4 })
  await queue
    .addAll(
      [...files].map(([name, imageId]) => async () => {
        signal.throwIfAborted()
        await writeFile(join(folder, name), await images.file(existingImagePath(db, imageId))).catch(unwritable)
        report({ step: 'Writing images', done: ++done, total: files.size })
      }),
    )
    .finally(() => queue.clear())
  // Last, so that no row names an image that is not there.
  await replaceFile(
    db,
    join(folder, ROWS),
    rows.map(({ imageId, ...row }) => `${JSON.stringify(row)}\n`),
  )
  return { folder, samples: rows.length, images: files.size }
}
