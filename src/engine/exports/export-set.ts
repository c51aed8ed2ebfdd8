import type { ExportRequest } from '../../contract/exports.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import type { Review, Reviewer } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'
import { relativeNames } from '../../core/local-paths.ts'
import type { Trace } from '../../core/pipeline/trace.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import { filteredSampleIds } from '../browse/sample-index.ts'
import { combined, signedReviews } from '../review/read-review.ts'
import { labelsOf } from '../store/connection.ts'
import type { Database } from '../store/database.ts'
import type { Dataset } from '../store/datasets.ts'
import { findDataset } from '../store/datasets.ts'
import { fieldNamesOf, type SampleRow, sampleRows } from '../store/export-rows.ts'
import { datasetOf } from '../store/filter-facts.ts'
import { storedImages } from '../store/imported-rows.ts'
import { listReviewers } from '../store/reviewers.ts'
import { type Layer, readLayers } from '../store/reviews.ts'
import { findRun, type Run } from '../store/runs.ts'
import { loadSample } from '../store/samples.ts'
import { type PortableTag, portableTags } from '../store/tags.ts'
import { loadTrace } from '../store/traces.ts'
import { portableFields, portableTrace } from './portable.ts'

type TaggedReview = Omit<Review, 'tagIds'> & { tags: PortableTag[] }

/** Its own tags and note are those of all people together, or of the filter's reviewer. */
export interface ExportRow extends SampleRow, TaggedReview {
  reviews: (TaggedReview & { reviewer: Reviewer })[]
  /** The same as they are stored. */
  layers: (Layer & { reviewer: Reviewer; tags: PortableTag[] })[]
}

/** The samples to export. */
export interface ExportSet {
  dataset: Dataset
  run: Run | null
  oracle: Trace['oracle']
  labels: LabelSet
  sampleIds: number[]
  /** Of the metadata. */
  fieldNames(): Record<'sample' | 'run', string[]>
  /** One at a time: a run's traces do not fit in memory together. */
  rows(isKept?: (row: ExportRow) => boolean): Generator<ExportRow>
  /** The whole of it, which costs far more than a row's `details`. */
  traceOf(row: ExportRow): Trace | null
  /** Those that `rows` has passed over. */
  leftOut: Set<number>
}

type Work = Omit<ExportRow, keyof SampleRow>
const NO_WORK: Work = { note: '', reviewed: false, tags: [], reviews: [], layers: [] }

export function workReader(db: Database, runId: number | null, only: number | undefined): (sampleId: number) => Work {
  const [tags, reviewers] = [portableTags(db), listReviewers(db)]
  const tagsOf = ({ tagIds }: { tagIds: number[] }): PortableTag[] => tagIds.map((id) => tags.get(id) as PortableTag)
  const named = <Signed extends Review & { reviewerId: number }>(
    work: Signed,
  ): Signed & { reviewer: Reviewer; tags: PortableTag[] } => ({
    ...work,
    tags: tagsOf(work),
    reviewer: reviewers.find(({ id }) => id === work.reviewerId) as Reviewer,
  })
  return (sampleId) => {
    const layers = readLayers(db, sampleId, runId).filter(({ reviewerId }) => reviewerId === (only ?? reviewerId))
    const reviews = signedReviews(layers, runId)
    const { note, reviewed, tagIds } = combined(reviews, reviewers, only)
    return { note, reviewed, tags: tagsOf({ tagIds }), reviews: reviews.map(named), layers: layers.map(named) }
  }
}

export function openExportSet(
  db: Database,
  { filter, sampleId, localPaths }: ExportRequest,
  report: OnProgress,
  filtering: Database = db,
): ExportSet {
  const dataset = findDataset(db, datasetOf(db, filter))
  const run = filter.run === undefined ? null : findRun(db, filter.run)
  const sampleIds = sampleId === undefined ? filteredSampleIds(filtering, filter) : [loadSample(db, sampleId).id]
  const workOn = workReader(db, run?.id ?? null, filter.reviewer)
  const leftOut = new Set<number>()
  const relative = relativeNames(storedImages(db, dataset.name).map(({ name }) => name))
  const makePortable = (row: ExportRow): void => {
    row.imageName = relative(row.imageName)
    row.fields = portableFields(row.fields)
    if (row.details?.fields) row.details.fields = portableFields(row.details.fields)
  }
  return {
    dataset,
    run,
    oracle: run?.record?.config.oracle ?? null,
    labels: labelsOf(db),
    sampleIds,
    fieldNames: () => fieldNamesOf(db, dataset.id, run?.id ?? null),
    leftOut,
    traceOf({ id, details }) {
      const trace = run && details && loadTrace(db, run.id, id)
      return trace && (localPaths ? trace : portableTrace(trace))
    },
    *rows(isKept = () => true) {
      let done = 0
      for (const sample of sampleRows(db, sampleIds, run?.id ?? null)) {
        if (++done % 1000 === 0) report({ step: 'Exporting', done, total: sampleIds.length })
        const row = Object.assign(sample, sample.hasLayers ? workOn(sample.id) : NO_WORK)
        if (run && !row.result)
          throw new InputError(`The run "${run.name}" does not hold the sample "${row.sourceId}".`)
        if (!localPaths) makePortable(row)
        if (isKept(row)) yield row
        else leftOut.add(row.id)
      }
    },
  }
}

export function oracleLabel(oracle: NonNullable<Trace['oracle']>): string {
  return `Oracle (${oracle}): made with the ground-truth box, so a diagnosis and not a result`
}
