import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { PageRequest } from '../../contract/exports.ts'
import { InputError } from '../../core/errors.ts'
import type { Box } from '../../core/geometry/box.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import type { Paging } from '../exports/page/page.worker.ts'
import type { WrittenPage } from '../exports/page/write-page.ts'
import { replaceFile } from '../exports/replace-file.ts'
import type { ExportJob, WrittenExport } from '../exports/write-export.ts'
import type { JobControl, JobSpec, StartedJob } from '../jobs/jobs.ts'
import { entryOf } from '../models/weights/catalogue.ts'
import { CUDA_DOWNLOAD } from '../models/weights/cuda.ts'
import type { Services } from '../runs/services.ts'
import { WorkerProcess } from '../workers/worker-process.ts'
import type { Work } from './job.worker.ts'

// The jobs that both hosts start. Runs and groundings have their own, in `runs/`.

type Input<Name extends keyof Work> = Parameters<Work[Name]>[0]
type Output<Name extends keyof Work> = Awaited<ReturnType<Work[Name]>>

export async function inJobWorker<Name extends keyof Work>(
  { workspace }: Services,
  operation: Name,
  input: Input<Name>,
  job: JobControl,
): Promise<Output<Name>> {
  const worker = new WorkerProcess<Work>('job', { workspace })
  try {
    return await worker.call(operation, input, job)
  } finally {
    worker.stop()
  }
}

/** A job that is one operation of the job worker. */
export function startWork<Name extends keyof Work>(
  services: Services,
  spec: JobSpec,
  operation: Name,
  input: Input<Name>,
): StartedJob<Output<Name>> {
  return services.jobs.start(spec, (job) => inJobWorker(services, operation, input, job))
}

/** The export is written to a temporary file, so that a failure never leaves half a file where it was wanted. */
export function startExport<Value>(
  services: Services & { labels: LabelSet },
  request: Omit<ExportJob, 'path' | 'labels'>,
  use: (written: WrittenExport & { path: string }) => Promise<Value>,
  signal?: AbortSignal,
): StartedJob<Value> {
  return services.jobs.start({ kind: 'export', title: 'Export', signal }, (job) =>
    inScratchFolder(async (folder) => {
      const path = join(folder, 'export')
      return use({
        ...(await inJobWorker(services, 'writeExport', { ...request, path, labels: services.labels }, job)),
        path,
      })
    }),
  )
}

export function startPage(
  { jobs, workspace, labels }: Services & { labels: LabelSet },
  request: PageRequest,
  signal?: AbortSignal,
): StartedJob<WrittenPage> {
  return jobs.start({ kind: 'export', title: 'Export a page', signal }, (job) => {
    const worker = new WorkerProcess<Paging>('page', { workspace, labels })
    return worker.call('writePage', request, job).finally(() => worker.stop())
  })
}

export async function inScratchFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'groundscope-'))
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }))
}

interface Overlay {
  path: string
  trace: Pick<Trace, 'prediction' | 'masks'>
  truth?: Box[]
}

/** The image as a PNG with the trace's boxes and masks on it. */
export function overlayPng(services: Services, { path, trace, truth = [] }: Overlay): Promise<Uint8Array> {
  const marks = { truth, prediction: trace.prediction, masks: trace.masks ?? [] }
  return startWork(services, { kind: 'chore', title: 'Draw' }, 'drawOverlay', { path, marks }).ended
}

export async function saveOverlay(services: Services, { out, ...overlay }: Overlay & { out: string }): Promise<void> {
  if (out === overlay.path) throw new InputError(`The overlay would replace the image ${out}. Choose another file.`)
  await replaceFile(services.db, out, [await overlayPng(services, overlay)])
}

function startDownload<Result>(
  { jobs }: Services,
  subject: string,
  work: (job: JobControl) => Promise<Result>,
): StartedJob<Result> {
  const known = jobs.find('download', subject)
  if (known?.state().status === 'running') return known as StartedJob<Result>
  return jobs.start({ kind: 'download', title: `Download ${subject}`, subject }, work)
}

export function downloadWeights(services: Services, id: string): StartedJob<void> {
  return startDownload(services, entryOf(id).id, ({ report, signal }) => services.weights.ensure(id, report, signal))
}

/** Its result is the provider's folder. */
export function downloadCuda(services: Services): StartedJob<string> {
  return startDownload(services, CUDA_DOWNLOAD, async (job) => {
    const folder = await inJobWorker(services, 'installCuda', services.weights.folder, job)
    // The next call starts a worker that finds the provider.
    services.vision.stop()
    return folder
  })
}
