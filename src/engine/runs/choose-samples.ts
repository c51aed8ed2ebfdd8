import { filterToText, type SampleFilter } from '../../contract/filter.ts'
import { DEFAULT_CONTROL, FAILURES, type RunRequest } from '../../contract/runs.ts'
import { InputError } from '../../core/errors.ts'
import { facetsFrom } from '../../core/facets/facets.ts'
import { seededSubset } from '../../core/random.ts'
import type { Database } from '../store/database.ts'
import { type RunnableSample, runnableSamples, sampleIdsOf } from '../store/run-samples.ts'
import { findRun, type Run } from '../store/runs.ts'
import { type TrialDesign, trialDesignOf } from '../store/trials.ts'

export interface Choice {
  samples: RunnableSample[]
  chosenBy: string | null
  trial: TrialDesign | null
}

/** What the data itself says. Any other field is a run's result, or the work of someone who has seen one. */
const BLIND_FIELDS = [
  'dataset',
  'run',
  'versus',
  'like',
  'looks',
  'lookAt',
  'sort',
  'image',
  'field',
  'words',
  'excluded',
  ...facetsFrom('sample'),
]

export function selectsByResults(filter: SampleFilter): boolean {
  return [...new URLSearchParams(filterToText(filter)).keys()].some((field) => !BLIND_FIELDS.includes(field))
}

function isTrial({ from, filter, control }: RunRequest): boolean {
  return from !== undefined && (filter !== undefined || control !== undefined)
}

/** The filter whose samples `planRun` expects in `sampleIds`, which only a worker or a command can find. */
export function filterOf(db: Database, request: RunRequest): SampleFilter | undefined {
  if (request.from === undefined) return request.filter
  return isTrial(request) ? { ...(request.filter ?? FAILURES), run: findRun(db, request.from).id } : undefined
}

export function chooseSamples(db: Database, datasetId: number, from: Run | undefined, request: RunRequest): Choice {
  if (request.full) return wholeOfTrial(db, from, request)
  if (request.control !== undefined && !from) throw new InputError('A control is drawn from a run. Name it.')
  const pool = runnableSamples(db, datasetId, from?.id ?? null)
  const passing = narrowed(pool, request)
  const filter = filterOf(db, request)
  const chosenBy = filter?.run && selectsByResults(filter) ? findRun(db, filter.run).name : (from?.chosenBy ?? null)
  if (from && filter && isTrial(request)) return { ...drawTrial(db, from, pool, passing, filter, request), chosenBy }

  const { limit = passing.length, seed } = request
  const samples = seed === undefined ? passing.slice(0, limit) : seededSubset(passing, limit, seed)
  // Another change on the very samples of a trial is a trial of the same run.
  return { samples, chosenBy, trial: from && samples.length === pool.length ? trialDesignOf(db, from.id) : null }
}

function narrowed(pool: RunnableSample[], { sampleIds, split }: RunRequest): RunnableSample[] {
  const wanted = sampleIds && new Set(sampleIds)
  let samples = wanted ? pool.filter(({ id }) => wanted.has(id)) : pool
  if (split !== undefined) {
    const known = [...new Set(samples.map((sample) => sample.split ?? ''))].filter(Boolean)
    if (!known.includes(split))
      throw new InputError(`There is no split "${split}". These samples have: ${known.join(', ') || 'no splits'}.`)
    samples = samples.filter((sample) => sample.split === split)
  }
  if (samples.length === 0) throw new InputError('There are no samples to run.')
  return samples
}

/** Both parts are random draws, whatever the request says, or they could not stand for the rest. */
function drawTrial(
  db: Database,
  base: Run,
  pool: RunnableSample[],
  passing: RunnableSample[],
  { run, dataset, sort, ...filter }: SampleFilter,
  { limit, seed = 0, control = DEFAULT_CONTROL, split, shard }: RunRequest,
): Omit<Choice, 'chosenBy'> {
  if (shard) throw new InputError('A trial cannot be sharded.')
  const judged = new Set(sampleIdsOf(db, base.id, 'scored'))
  const passes = new Set(passing)
  const scored = pool.filter(({ id }) => judged.has(id))
  const filtered = scored.filter((sample) => passes.has(sample))
  const rest = scored.filter((sample) => !passes.has(sample))
  if (filtered.length === 0)
    throw new InputError(`A trial needs samples that "${base.name}" has scored, and none of those passes the filter.`)
  const controls = seededSubset(rest, control, seed)
  const drawn = new Set([...seededSubset(filtered, limit ?? filtered.length, seed + 1), ...controls])
  const idsOf = (samples: RunnableSample[]): number[] => samples.map(({ id }) => id)
  return {
    samples: scored.filter((sample) => drawn.has(sample)),
    trial: {
      baseId: base.id,
      filter: filterToText(split === undefined ? filter : { ...filter, split: [split] }),
      seed,
      control: controls.length,
      filtered: idsOf(filtered),
      rest: idsOf(rest),
    },
  }
}

function wholeOfTrial(db: Database, trial: Run | undefined, { full, ...request }: RunRequest): Choice {
  const design = trial && trialDesignOf(db, trial.id)
  if (!trial || !design) throw new InputError('Only a trial can be taken to a full run. Start from one.')
  if (design.baseId === null) throw new InputError(`The run that "${trial.name}" was drawn from has been deleted.`)
  if (isTrial(request)) throw new InputError('A full run takes no filter and no control.')
  return chooseSamples(db, trial.datasetId, findRun(db, design.baseId), request)
}
