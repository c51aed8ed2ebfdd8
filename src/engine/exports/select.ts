import type { ExportRequest } from '../../contract/exports.ts'
import { filterFromQuery, filterSchema, type SampleFilter, withoutRun } from '../../contract/filter.ts'
import { InputError } from '../../core/errors.ts'
import type { Database } from '../store/database.ts'
import { findRun } from '../store/runs.ts'
import { findDataset } from '../store/samples.ts'

/** What to export, by the names that a person types. */
export interface Selection {
  run?: string | undefined
  dataset?: string
  split?: string
  view?: string
  filter?: string
  sample?: string
}

export function selectForExport(db: Database, selection: Selection): Pick<ExportRequest, 'filter' | 'sampleId'> {
  const filter = { ...savedView(db, selection.view), ...typedFilter(selection.filter) }
  if (selection.run !== undefined) filter.run = findRun(db, selection.run).id
  if (selection.dataset !== undefined) filter.dataset = findDataset(db, selection.dataset).id
  const datasetId = filter.run ? findRun(db, filter.run).datasetId : filter.dataset
  if (datasetId === undefined) throw new InputError('Name a run, or a dataset with --dataset.')
  const needsRun = filter.run ? undefined : Object.keys(filter).find((field) => !(field in withoutRun(filter)))
  if (needsRun) throw new InputError(`The filter "${needsRun}" is about results, so it needs a run.`)
  if (selection.split !== undefined) filter.split = [selection.split]

  const splits = db
    .prepare<[number], string>("SELECT DISTINCT ifnull(split, '') FROM samples WHERE dataset_id = ?")
    .pluck()
    .all(datasetId)
  const unknown = filter.split?.find((split) => !splits.includes(split))
  if (unknown !== undefined)
    throw new InputError(`There is no split "${unknown}". The dataset has: ${splits.join(', ') || 'none'}.`)
  if (selection.sample === undefined) return { filter }
  const sampleId = db
    .prepare<[number, string], number>('SELECT id FROM samples WHERE dataset_id = ? AND source_id = ?')
    .pluck()
    .get(datasetId, selection.sample)
  if (sampleId === undefined) throw new InputError(`The dataset has no sample with the id "${selection.sample}".`)
  return { filter, sampleId }
}

function savedView(db: Database, name: string | undefined): SampleFilter {
  if (name === undefined) return {}
  const filter = db.prepare<[string], string>('SELECT filter FROM views WHERE name = ?').pluck().get(name)
  if (filter) return JSON.parse(filter)
  const known = db.prepare('SELECT name FROM views').pluck().all().join(', ')
  throw new InputError(`There is no saved view "${name}". This workspace has: ${known || 'none'}.`)
}

/** The app overlooks what it cannot read in a link. Here that would export more than was asked for. */
function typedFilter(text = ''): SampleFilter {
  const query = text.slice(text.indexOf('?') + 1)
  for (const [name, value] of new URLSearchParams(query)) {
    if (name in filterFromQuery(new URLSearchParams({ [name]: value }).toString())) continue
    const names = filterSchema.keyof().options
    const hint = names.some((known) => known === name)
      ? 'That is not one of its values'
      : `Its fields are ${names.join(', ')}`
    throw new InputError(`The filter cannot take ${name}=${value}. ${hint}.`)
  }
  return filterFromQuery(query)
}
