import { createWriteStream, statSync } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import { EXPORT_ENDINGS, type ExportFormat } from '../../contract/data-formats.ts'
import type { ExportRequest } from '../../contract/exports.ts'
import type { OnProgress } from '../datasets/data-child.ts'
import { withDatabase } from '../datasets/with-database.ts'
import { bundleLines } from './bundle/write-bundle.ts'
import { cocoParts } from './coco.ts'
import { csvLines } from './csv.ts'
import { drawFigure } from './figure.ts'
import { datasetLines, resultLines } from './records.ts'
import { openView, oracleLabel, type View } from './view.ts'

export interface ExportJob extends ExportRequest {
  workspace: string
  path: string
  /** False when the export goes to a pipe. */
  forFile: boolean
}

export interface WrittenExport {
  /** A name to suggest. */
  fileName: string
  /** In the view, before any is left out as excluded or pending. */
  samples: number
  bytes: number
  warnings: string[]
}

type Content = Iterable<string | Buffer> | Promise<Buffer[]>

const WRITERS: Record<ExportFormat, (view: View, job: ExportJob) => Content> = {
  jsonl: (view, { traces = false }) => resultLines(view, traces),
  csv: (view, { forFile }) => csvLines(view, forFile),
  coco: cocoParts,
  dataset: datasetLines,
  png: async (view) => [await drawFigure(view)],
  bundle: (view, { withImages = false }) => bundleLines(view, withImages),
}

export function writeExport(job: ExportJob, report: OnProgress): Promise<WrittenExport> {
  return withDatabase(job.workspace, async (db) => {
    // One snapshot, even of a run that is still going.
    db.exec('BEGIN')
    const view = openView(db, job, report)
    const content = await WRITERS[job.format](view, job)
    const file = createWriteStream(job.path)
    await (job.format === 'bundle' ? pipeline(content, createGzip(), file) : pipeline(content, file))
    const warnings = [view.oracle && `${oracleLabel(view.oracle)}.`, view.count === 0 && 'No sample passes the filter.']
    return {
      fileName: stemOf(view, job) + EXPORT_ENDINGS[job.format],
      samples: view.count,
      bytes: statSync(job.path).size,
      warnings: warnings.filter((warning) => typeof warning === 'string'),
    }
  })
}

function stemOf(view: View, { format, sampleId }: ExportJob): string {
  const [row] = sampleId === undefined ? [] : view.rows()
  const subject = (format !== 'dataset' && view.run?.name) || view.dataset.name
  const parts = [subject, row?.sourceId, view.oracle && !subject.includes('oracle') && 'oracle']
  return parts
    .filter((part) => typeof part === 'string')
    .map((part) => part.replace(/[^\p{L}\p{N}_+-]+/gu, '-').slice(0, 60))
    .join('-')
}
