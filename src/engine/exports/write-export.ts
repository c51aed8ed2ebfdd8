import { createWriteStream, statSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { EXPORT_ENDINGS, type ExportFormat } from '../../contract/data-formats.ts'
import type { ExportRequest } from '../../contract/exports.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { InputError } from '../../core/errors.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import type { Database } from '../store/database.ts'
import { freeze } from '../store/database.ts'
import { findSet } from '../store/review-sets.ts'
import { underLabels } from '../store/under-labels.ts'
import { standingVerdicts } from '../store/verdicts.ts'
import { bundleLines } from './bundle/write-bundle.ts'
import { cocoParts } from './coco.ts'
import { csvLines } from './csv.ts'
import { errataLines } from './errata.ts'
import { type ExportSet, openExportSet, oracleLabel } from './export-set.ts'
import { drawFigure } from './figure.ts'
import { datasetLines, resultLines } from './records.ts'

export interface ExportJob extends ExportRequest {
  path: string
  /** False when the export goes to a pipe. */
  forFile: boolean
  labels?: LabelSet | undefined
}

export interface WrittenExport {
  /** A name to suggest. */
  fileName: string
  /** In the view, before any is left out as excluded or pending. */
  samples: number
  leftOut: number
  bytes: number
  warnings: string[]
}

type Content = Iterable<string | Buffer> | Promise<Buffer[]>

const WRITERS: Record<ExportFormat, (exported: ExportSet, job: ExportJob, db: Database) => Content> = {
  jsonl: (exported, { traces = false }) => resultLines(exported, traces),
  csv: (exported, { forFile }) => csvLines(exported, forFile),
  coco: cocoParts,
  dataset: datasetLines,
  errata: (exported, _job, db) => errataLines(db, exported),
  png: async (exported) => [await drawFigure(exported)],
  bundle: (exported, job, db) => bundleLines(db, exported, job),
}

const CHUNK_LENGTH = 65_536

/** A stream spends more on each piece than on its bytes, and gzip a trip to another thread. */
function* inChunks(pieces: Iterable<string | Buffer>): Generator<string | Buffer> {
  let text = ''
  for (const piece of pieces) {
    if (typeof piece === 'string') text += piece
    if (typeof piece === 'string' && text.length < CHUNK_LENGTH) continue
    yield text
    text = ''
    if (typeof piece !== 'string') yield piece
  }
  yield text
}

export async function writeExport(db: Database, job: ExportJob, report: OnProgress): Promise<WrittenExport> {
  // One snapshot, even of a run that is still going.
  freeze(db)
  const judged = underLabels(db, job.labels)
  if (judged !== db) freeze(judged)
  // A file of labels, or one for a colleague, holds the source and its corrections. The labels in use choose its samples.
  const holdsScores = job.filter.run !== undefined && !['dataset', 'errata', 'bundle'].includes(job.format)
  const exported = openExportSet(holdsScores ? judged : db, job, report, judged)
  if (job.format === 'errata') {
    const judgedIds = standingVerdicts(db, exported.dataset.id)
    exported.sampleIds = exported.sampleIds.filter((id) => judgedIds.has(id))
    if (exported.sampleIds.length === 0)
      throw new InputError('No label here has a verdict or a correction, so there are no errata.')
  }
  const content = inChunks(await WRITERS[job.format](exported, job, db))
  const file = createWriteStream(job.path)
  await (job.format === 'bundle' ? pipeline(content, createGzip(), file) : pipeline(content, file))
  const warnings = [
    exported.oracle && `${oracleLabel(exported.oracle)}.`,
    exported.sampleIds.length === 0 && 'No sample passes the filter.',
  ]
  return {
    fileName: stemOf(db, exported, job) + EXPORT_ENDINGS[job.format],
    samples: exported.sampleIds.length,
    leftOut: exported.leftOut.size,
    bytes: statSync(job.path).size,
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  }
}

/** A review set's file goes by the set, so that a blind reviewer is not told the run. */
function stemOf(db: Database, exported: ExportSet, { format, sampleId, filter }: ExportJob): string {
  const [row] = sampleId === undefined ? [] : exported.rows()
  const subject =
    (filter.set && findSet(db, filter.set).name) ||
    (format !== 'dataset' && format !== 'errata' && exported.run?.name) ||
    exported.dataset.name
  const parts = [subject, row?.sourceId, exported.oracle && !subject.includes('oracle') && 'oracle']
  return parts
    .filter((part) => typeof part === 'string')
    .map((part) => part.replace(/[^\p{L}\p{N}_+-]+/gu, '-').slice(0, 60))
    .join('-')
}
