import type { ExportRequest } from '../../contract/exports.ts'
import { filterFromText, filterSchema, type SampleFilter, withoutRun } from '../../contract/filter.ts'
import { queueOf } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { findDataset, splitsOf } from '../store/datasets.ts'
import { findSet } from '../store/review-sets.ts'
import { findRun } from '../store/runs.ts'
import { findSample } from '../store/samples.ts'
import { listViews } from '../store/views.ts'

/** What to export, by the names that a person types. */
export interface ExportChoice {
  run?: string | undefined
  dataset?: string
  split?: string
  view?: string
  filter?: string
  sample?: string
  reviewSet?: string
}

export function chooseExport(db: Database, choice: ExportChoice): Pick<ExportRequest, 'filter' | 'sampleId'> {
  const filter = { ...savedView(db, choice.view), ...typedFilter(choice.filter) }
  if (choice.reviewSet !== undefined) Object.assign(filter, queueOf(findSet(db, choice.reviewSet)))
  if (choice.run !== undefined) filter.run = findRun(db, choice.run).id
  if (choice.dataset !== undefined) filter.dataset = findDataset(db, choice.dataset).id
  const datasetId = filter.run ? findRun(db, filter.run).datasetId : filter.dataset
  if (datasetId === undefined) throw new InputError('Name a run, or a dataset with --dataset.')
  const needsRun = filter.run ? undefined : Object.keys(filter).find((field) => !(field in withoutRun(filter)))
  if (needsRun) throw new InputError(`The filter "${needsRun}" is about results, so it needs a run.`)
  if (choice.split !== undefined) filter.split = [choice.split]

  const splits = splitsOf(db, datasetId).map(({ name }) => name ?? '')
  const unknown = filter.split?.find((split) => !splits.includes(split))
  if (unknown !== undefined)
    throw new InputError(`There is no split "${unknown}". The dataset has: ${splits.join(', ') || 'none'}.`)
  if (choice.sample === undefined) return { filter }
  return { filter, sampleId: findSample(db, datasetId, choice.sample) }
}

function savedView(db: Database, name: string | undefined): SampleFilter {
  if (name === undefined) return {}
  const views = listViews(db)
  const found = views.find((view) => view.name.toLowerCase() === name.toLowerCase())
  if (found) return found.filter
  const known = views.map((view) => view.name).join(', ')
  throw new InputError(`There is no saved view "${name}". This workspace has: ${known || 'none'}.`)
}

/** The app overlooks what it cannot read in a link. Here that would export more than was asked for. */
export function typedFilter(text = ''): SampleFilter {
  const conditions = text.slice(text.indexOf('?') + 1)
  for (const [name, value] of new URLSearchParams(conditions)) {
    if (name in filterFromText(new URLSearchParams({ [name]: value }).toString())) continue
    const names = filterSchema.keyof().options
    const hint = names.some((known) => known === name)
      ? 'That is not one of its values'
      : `Its fields are ${names.join(', ')}`
    throw new InputError(`The filter cannot take ${name}=${value}. ${hint}.`)
  }
  return filterFromText(conditions)
}
