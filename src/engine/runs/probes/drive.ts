import { addAbortListener } from 'node:events'
import PQueue from 'p-queue'
import type { ProbeRequest } from '../../../contract/probes.ts'
import { InputError, ProblemError } from '../../../core/errors.ts'
import type { JobControl, StartedJob } from '../../jobs/jobs.ts'
import { sourceImageOf } from '../../store/derived-datasets.ts'
import type { StoredProbe } from '../../store/probes.ts'
import { countsOfRun, findRun, type Run } from '../../store/runs.ts'
import { write } from '../../store/write.ts'
import { samplesAtOnce, type Turns } from '../drive-run.ts'
import { hasWorkLeft, resumedSetup } from '../resumable.ts'
import type { RunServices } from '../runner.ts'
import { setupToProbe, storeProbeRuns, storeProbes } from './create.ts'
import { paraphraserFor, writeParaphrases } from './paraphrase.ts'
import type { ProbePlan } from './plan.ts'

const REPORT_MS = 200

/** `planProbes`, which the app calls in a worker. */
export type Planner = (request: ProbeRequest) => ProbePlan | Promise<ProbePlan>

/** One at a time for a run. */
export function startProbeJob<Result>(
  { jobs }: RunServices,
  source: Run,
  work: (job: JobControl) => Promise<Result>,
): StartedJob<Result> {
  if (jobs.find('probe', source.id)?.state().status === 'running')
    throw new InputError(`"${source.name}" is being probed already.`)
  return jobs.start({ kind: 'probe', title: `Probes of ${source.name}`, subject: source.id }, work)
}

/** Gets the paraphrases that are missing, and stores the derived datasets. */
export async function makeProbes(
  services: RunServices,
  request: ProbeRequest,
  planOf: Planner,
  job: JobControl,
): Promise<StoredProbe[]> {
  const { db } = services
  job.report({ step: 'Drawing samples', done: 0, total: 1 })
  let plan = await planOf(request)
  const paraphraser = plan.unworded.length > 0 && paraphraserFor(db, request)
  while (paraphraser && plan.unworded.length > 0) {
    await writeParaphrases(services, paraphraser, plan.unworded, job)
    plan = await planOf(request)
  }
  job.signal.throwIfAborted()
  return write(db, () => storeProbes(db, plan))
}

/** Makes a run's probes and drives them. Where they pause, it fails with the reason. */
export function startProbing(services: RunServices, request: ProbeRequest, planOf: Planner): StartedJob<void> {
  const { db } = services
  const source = findRun(db, request.run)
  const setup = setupToProbe(services, source, request)
  return startProbeJob(services, source, async (job) => {
    const probes = await makeProbes(services, request, planOf, job)
    const runIds = await write(db, () => storeProbeRuns(db, source, setup, probes))
    await driveAbreast(services, runIds, request.patches, job)
  })
}

/**
 * They go through the source's images together, so that the embedded models encode an image once for all the probes
 * that leave it as it is, and so that a pause leaves each probe with some answers.
 */
export async function driveAbreast(
  { db, runner }: RunServices,
  runIds: readonly number[],
  patches: unknown[] | undefined,
  job: JobControl,
): Promise<void> {
  const runs = runIds.map((id) => findRun(db, id)).filter(hasWorkLeft)
  if (!runs[0]?.record) return
  const queue = new PQueue({ concurrency: samplesAtOnce(resumedSetup(runs[0], { patches }).config) })
  const turns: Turns = (sampleId, work) => queue.add(work, { priority: -sourceImageOf(db, sampleId) })
  const started: StartedJob[] = []
  const stop = (): void => {
    for (const each of started) void each.cancel({ now: job.abandoned.aborted })
  }
  const report = (): void => {
    const counts = runIds.map((id) => countsOfRun(db, id))
    const sum = (count: 'finished' | 'total'): number => counts.reduce((all, each) => all + each[count], 0)
    const download = started.map((each) => each.state().progress).find((progress) => progress?.download)
    job.report(download ?? { step: 'Probes', done: sum('finished'), total: sum('total') })
  }
  const timer = setInterval(report, REPORT_MS)
  const listeners = [job.signal, job.abandoned].map((signal) => addAbortListener(signal, stop))
  try {
    for (const { id } of runs) if (!job.signal.aborted) started.push(await runner.start(id, patches, [], turns))
    if (job.signal.aborted) stop()
    await Promise.all(started.map(({ ended }) => ended))
    report()
  } catch (error) {
    await Promise.all(started.map((each) => each.cancel()))
    throw error
  } finally {
    clearInterval(timer)
    for (const listener of listeners) listener[Symbol.dispose]()
  }
  const pauses = runs.map(({ id }) => runner.pauseOf(findRun(db, id))).filter((each) => each !== null)
  const pause = pauses.find(({ problem }) => problem.code !== 'stopped') ?? pauses[0]
  job.signal.throwIfAborted()
  if (pause) throw new ProblemError(pause.message, pause.problem)
}
