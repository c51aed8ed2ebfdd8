import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { implement, type Router } from '@orpc/server'
import { type ProbeFolder, type ProbeRequest, probesContract } from '../../contract/probes.ts'
import type { Queries } from '../analysis/queries.worker.ts'
import { probeTables } from '../analysis/tables/probes.ts'
import { renderTables } from '../analysis/tables/render.ts'
import { existingImagePath } from '../datasets/image-files.ts'
import { resolveTypedPath } from '../datasets/typed-path.ts'
import { checkProbeFolder, probeRows, writeProbeFolder } from '../exports/probe-folder.ts'
import type { StartedJob } from '../jobs/jobs.ts'
import { driveAbreast, makeProbes, type Planner, startProbeJob, startProbing } from '../runs/probes/drive.ts'
import { forecastProbes } from '../runs/probes/forecast.ts'
import { sourceOfSample } from '../store/derived-datasets.ts'
import { probeRunIdsOf, probesOfDraw } from '../store/probes.ts'
import { findRun } from '../store/runs.ts'
import type { EngineContext } from './context.ts'
import { inScratchFolder, startWork } from './work.ts'

export function startProbeExport(
  context: EngineContext,
  request: ProbeRequest,
  planOf: Planner,
  typed: string,
): StartedJob<ProbeFolder> {
  const folder = resolveTypedPath(typed)
  return startProbeJob(context, findRun(context.db, request.run), async (job) => {
    await checkProbeFolder(folder)
    return writeProbeFolder(context, await makeProbes(context, request, planOf, job), folder, job)
  })
}

export function probesRouter(context: EngineContext): Router<typeof probesContract, object> {
  const { db } = context
  const os = implement(probesContract)
  const queries = context.worker<Queries>('queries')
  const planOf: Planner = (request) => queries.call('planProbes', request)
  const importing = { kind: 'import', title: "Import a probe's answers" } as const
  return {
    forecast: os.forecast.handler(async ({ input }) => forecastProbes(context, input, await planOf(input))),
    start: os.start.handler(({ input: { folder, ...request } }) => ({
      jobId: (folder ? startProbeExport(context, request, planOf, folder) : startProbing(context, request, planOf)).id,
    })),
    resume: os.resume.handler(({ input: { runId, draw, patches } }) => {
      const runIds = probesOfDraw(db, runId, draw).flatMap((probe) => probe.runId ?? [])
      return {
        jobId: startProbeJob(context, findRun(db, runId), (job) => driveAbreast(context, runIds, patches, job)).id,
      }
    }),
    pause: os.pause.handler(async ({ input: { runId } }) => {
      const { jobs, runner } = context
      await jobs.find('probe', runId)?.cancel()
      await Promise.all(
        probeRunIdsOf(db, runId)
          .filter((id) => runner.isRunning(id))
          .map((id) => runner.pause(id)),
      )
    }),
    samples: os.samples.handler(async ({ input }) => {
      const making = startProbeJob(context, findRun(db, input.run), (job) => makeProbes(context, input, planOf, job))
      return probeRows(db, await making.ended.finally(making.cancel))
    }),
    image: os.image.handler(async ({ input }) => {
      const bytes = await context.images.file(existingImagePath(db, input.imageId))
      return new File([Buffer.from(bytes)], 'image', { type: 'application/octet-stream' })
    }),
    previewAnswers: os.previewAnswers.handler(
      ({ input, signal }) =>
        startWork(context, { kind: 'chore', title: 'Preview', signal }, 'previewProbeAnswers', input).ended,
    ),
    importAnswers: os.importAnswers.handler(({ input }) => ({
      jobId: startWork(context, importing, 'importProbeAnswers', input).id,
    })),
    uploadAnswers: os.uploadAnswers.handler(({ input: { lines, ...input }, signal }) =>
      inScratchFolder(async (folder) => {
        const path = join(folder, 'rows.jsonl')
        await writeFile(path, lines)
        return startWork(context, { ...importing, signal }, 'importProbeAnswers', { ...input, path: [path] }).ended
      }),
    ),
    report: os.report.handler(({ input }) => queries.call('probeReport', input)),
    reports: os.reports.handler(({ input }) => queries.call('probeReports', input)),
    tables: os.tables.handler(async ({ input }) =>
      renderTables(probeTables(await queries.call('probeReports', input)), input.format),
    ),
    pairs: os.pairs.handler(({ input }) => queries.call('pairPage', input)),
    sourceOf: os.sourceOf.handler(({ input }) => sourceOfSample(db, input.sampleId)),
    baselines: os.baselines.handler(({ input }) => queries.call('baselines', input)),
  }
}
