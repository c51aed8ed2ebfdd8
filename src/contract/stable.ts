import type { AnyContractProcedure, InferContractRouterOutputs } from '@orpc/contract'
import { z } from 'zod'
import { contract } from './index.ts'
import { changeSchema, tagSchema } from './review.ts'
import * as reply from './stable-replies.ts'
import { trashedSchema } from './workspace.ts'

export interface StableProcedure {
  procedure: AnyContractProcedure
  summary: string
  /** The fields that are promised. A reply may have more. */
  reply: z.ZodType
}

/** It does not compile unless the engine's reply has all that the schema promises. */
function stable<Procedure extends AnyContractProcedure, Reply extends z.ZodType>(
  procedure: Procedure & (InferContractRouterOutputs<Procedure> extends z.output<Reply> ? unknown : never),
  summary: string,
  schema: Reply,
): StableProcedure {
  return { procedure, summary, reply: schema }
}

const { analysis, browse, compare, datasets, exports, jobs, probes, review, runs, workspace } = contract
const ids = z.array(z.number().int())
const nothing = z.unknown()
const started = z.object({ jobId: z.number().int() })

/** The procedures that scripts may rely on, by their paths under /api. All others are the interface's own. */
export const STABLE_API: Record<string, StableProcedure> = {
  'datasets/list': stable(datasets.list, 'List the datasets', z.array(reply.dataset)),
  'datasets/import': stable(datasets.import, 'Start to import or update a dataset', started),
  'datasets/importPredictions': stable(datasets.importPredictions, 'Start to import files of predictions', started),
  'datasets/uploadPredictions': stable(
    datasets.uploadPredictions,
    'Make a run of rows of JSON Lines',
    reply.importedRun,
  ),
  'datasets/findSamples': stable(
    datasets.findSamples,
    "Give the number of each sample, by its id in the dataset's files",
    ids,
  ),
  'datasets/delete': stable(datasets.delete, 'Move a dataset to the trash', trashedSchema),
  'jobs/list': stable(jobs.list, 'List the work that is going or has just ended', z.array(reply.job)),
  'jobs/cancel': stable(jobs.cancel, 'Stop a job, or take it off the list', nothing),
  'runs/list': stable(runs.list, 'List the runs, newest first', z.array(reply.run)),
  'runs/get': stable(runs.get, 'Get a run with its config', reply.run.extend({ settings: z.unknown() })),
  'runs/estimate': stable(
    runs.estimate,
    'Estimate the calls and cost of a run',
    reply.bill.extend({ samples: z.number() }),
  ),
  'runs/start': stable(runs.start, 'Make a run and start it', z.object({ runId: z.number().int() })),
  'runs/pause': stable(runs.pause, 'Pause a run', nothing),
  'runs/resume': stable(runs.resume, 'Resume a run and retry its errors', nothing),
  'runs/rename': stable(runs.rename, 'Rename a run', nothing),
  'runs/delete': stable(runs.delete, 'Move a run to the trash', trashedSchema),
  'workspace/restore': stable(workspace.restore, 'Bring something back from the trash', z.object({ name: z.string() })),
  'browse/filterNames': stable(browse.filterNames, 'List the fields that a filter may have', z.array(z.string())),
  'browse/ids': stable(browse.ids, 'List the numbers of the samples that pass a filter', ids),
  'exports/file': stable(exports.file, 'Export results or samples, in a format of the manual', z.file()),
  'review/get': stable(review.get, "Get a sample's tags and note", reply.review),
  'review/apply': stable(review.apply, 'Tag, note or mark samples, and get the change that undoes it', changeSchema),
  'review/tags/list': stable(review.tags.list, 'List the tags', z.array(tagSchema)),
  'review/tags/create': stable(review.tags.create, 'Make a tag', tagSchema),
  'review/reviewers/list': stable(review.reviewers.list, 'List the reviewers', z.array(reply.reviewer)),
  'analysis/report': stable(analysis.report, "Report a run's accuracy and its kinds of failure", reply.report),
  'probes/samples': stable(probes.samples, "Draw and derive the samples of a run's probes", z.array(reply.probeSample)),
  'probes/image': stable(probes.image, "Get the image of a probe's sample", z.file()),
  'probes/uploadAnswers': stable(
    probes.uploadAnswers,
    'Answer those samples with rows of JSON Lines',
    reply.probeAnswers,
  ),
  'probes/report': stable(probes.report, 'Report what the probes of a run show', reply.probeReport),
  'compare/runs': stable(compare.runs, 'Compare runs on the samples that they share', reply.comparison),
}
