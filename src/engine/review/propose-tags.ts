import PQueue from 'p-queue'
import { NAME_LIMIT, NOTE_LIMIT, type Tag } from '../../contract/review.ts'
import type { ProposalRequest, ProposedTags } from '../../contract/review-sets.ts'
import type { Config } from '../../core/config/config.ts'
import { type Bill, billOf, sumTallies, tallyOf, type Usage, withTally } from '../../core/cost/usage.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import { type ChatRequest, Interruption } from '../../core/pipeline/ports.ts'
import { readTags, reasonIn, tagQuestion } from '../../core/review/tag-question.ts'
import { configFrom } from '../../core/runs/layers.ts'
import { recordOf } from '../../core/runs/record.ts'
import type { StartedJob } from '../jobs/jobs.ts'
import type { Charge } from '../models/servers/server-queue.ts'
import { promptTokensOf } from '../models/servers/token-counts.ts'
import { ASSUMED } from '../runs/estimate.ts'
import { checkBeforeRunning, modelsFor, prepareModels } from '../runs/models-for.ts'
import { SampleImages } from '../runs/sample-images.ts'
import type { Services } from '../runs/services.ts'
import { openSession } from '../runs/session.ts'
import type { Database } from '../store/database.ts'
import { namesake } from '../store/names.ts'
import { loadResult, type Result } from '../store/results.ts'
import { findSet, membersOf } from '../store/review-sets.ts'
import { listReviewers, reviewerNamed } from '../store/reviewers.ts'
import { reviewedAmong } from '../store/reviews.ts'
import { loadSample, sampleInRun } from '../store/samples.ts'
import { listTags } from '../store/tags.ts'
import { write } from '../store/write.ts'
import { giveVerdict } from './give-verdict.ts'

const SAMPLES_AT_ONCE = 8
const REPLY_TOKENS = 2048

interface Plan {
  config: Config
  name: string
  runId: number
  /** Those that this model has yet to tag. */
  sampleIds: number[]
  tags: Tag[]
  undescribed: string[]
}

function planProposals(db: Database, { setId, model }: ProposalRequest): Plan {
  // The direct method is one call to one model that sees, so its plan checks the key and the price of this one.
  const { config } = configFrom({ base: { method: 'direct', captioner: model } })
  if (!config.captioner.baseUrl) throw new InputError('Proposing tags needs a server whose model sees images.')
  const name = config.captioner.model.slice(-NAME_LIMIT)
  const { runId } = findSet(db, setId)
  const members = membersOf(db, setId).map(({ sampleId }) => sampleId)
  const reviewer = namesake(name, listReviewers(db))
  const done = new Set(reviewer && reviewedAmong(db, { runId, reviewerId: reviewer.id }, members))
  const inUse = listTags(db).filter(({ archived }) => !archived)
  const tags = inUse.filter(({ description }) => description)
  if (tags.length === 0)
    throw new InputError('No tag has a description, and a model goes by those. Describe the tags first.')
  const undescribed = inUse.filter(({ description }) => !description).map((tag) => tag.name)
  return { config, name, runId, sampleIds: members.filter((id) => !done.has(id)), tags, undescribed }
}

function requestFor(db: Database, { config, runId, tags }: Plan, sampleId: number): ChatRequest {
  const { temperature = 0, maxTokens = REPLY_TOKENS } = config.captioner
  const question = tagQuestion(
    { ...sampleInRun(db, runId, sampleId), ...(loadResult(db, runId, sampleId) as Result) },
    tags,
  )
  return { ...question, temperature, maxTokens, repeat: 0, keepTruncated: false }
}

const ESTIMATED_FROM = 50

/** From the first of the queue, which are a random part of it. */
export function estimateProposals(db: Database, request: ProposalRequest): Bill & { samples: number } {
  const plan = planProposals(db, request)
  const samples = plan.sampleIds.length
  const first = plan.sampleIds.slice(0, ESTIMATED_FROM)
  const { promptTokens } = sumTallies(
    first.map((id) => tallyOf({ promptTokens: promptTokensOf(requestFor(db, plan, id)), completionTokens: 0 })),
  )
  const captioner = {
    calls: samples,
    promptTokens: Math.round((promptTokens * samples) / (first.length || 1)),
    completionTokens: samples * ASSUMED.answerTokens,
  }
  return { samples, ...billOf({ captioner }, recordOf(plan.config)) }
}

/** Each verdict is saved as it comes, so that after a stop the same request goes on. */
export function proposeTags(services: Services, request: ProposalRequest): StartedJob<ProposedTags> {
  const { db, jobs } = services
  const plan = planProposals(db, request)
  const { config, name, runId, sampleIds, tags, undescribed } = plan
  checkBeforeRunning(services, config)
  if (jobs.find('tags', request.setId)?.state().status === 'running')
    throw new InputError('A model is tagging this set already.')
  return jobs.start({ kind: 'tags', title: `Tags by ${name}`, subject: request.setId }, async (job) => {
    await prepareModels(services, config, job)
    const reviewer = await write(db, () => reviewerNamed(db, name, 'model'))
    let spent: Usage = {}
    const book = async (charge: Charge): Promise<void> => {
      if (typeof charge === 'object') spent = withTally(spent, 'captioner', tallyOf(charge))
    }
    // Not the job's own interrupt, which would take it off the list before its cause was read.
    const fault = new AbortController()
    const signal = AbortSignal.any([job.signal, fault.signal])
    const stop = { paused: signal, abandoned: job.abandoned, waits: job.waits }
    const session = { ...openSession(services, config, stop), tillOf: () => async () => book }
    const images = new SampleImages(services)
    const faults: string[] = []
    let done = 0
    const report = (): void => job.report({ step: 'Proposing tags', done, total: sampleIds.length })
    const tagOne = async (sampleId: number): Promise<void> => {
      const models = modelsFor(session, () => images.of(loadSample(db, sampleId)))
      const { text } = await models.captioner(requestFor(db, plan, sampleId))
      const given = readTags(text, tags)
      if (!given) throw new Error('The reply named no tag by its number.')
      const note = reasonIn(text).slice(0, NOTE_LIMIT)
      await write(db, () => giveVerdict(db, { sampleId, runId, reviewerId: reviewer.id, tags: given, note }))
    }
    report()
    await new PQueue({ concurrency: Math.max(SAMPLES_AT_ONCE, config.captioner.concurrency ?? 0) }).addAll(
      sampleIds.map((sampleId) => async () => {
        if (signal.aborted) return
        await tagOne(sampleId).catch((error) =>
          error instanceof Interruption ? fault.abort(error) : faults.push(messageOf(error)),
        )
        done++
        report()
      }),
    )
    signal.throwIfAborted()
    const warnings = [
      faults.length > 0 && `${plural(faults.length, 'sample')} got no tags. ${faults[0]}`,
      undescribed.length > 0 && `The model was not offered tags without a description: ${examples(undescribed)}.`,
    ].filter((warning) => warning !== false)
    return {
      reviewer,
      tagged: done - faults.length,
      failed: faults.length,
      spent: billOf(spent, recordOf(config)),
      warnings,
    }
  })
}
