import type { OnProgress } from '../../contract/jobs.ts'
import type { FileKind } from '../../core/mapping/mapping.ts'
import { clusterTargets } from '../browse/look-columns.ts'
import { prepareColumns } from '../browse/sample-index.ts'
import { describeFile, withProposal } from '../datasets/describe-file.ts'
import { fetchRefCoco } from '../datasets/fetch/fetch-refcoco.ts'
import { importDataset } from '../datasets/import-dataset.ts'
import { linkImages } from '../datasets/link-images.ts'
import { openFolder } from '../datasets/open-folder.ts'
import { importPredictions } from '../datasets/predictions/import-predictions.ts'
import { previewPredictions } from '../datasets/predictions/preview-predictions.ts'
import { importProbeAnswers, previewProbeAnswers } from '../datasets/predictions/probe-answers.ts'
import { previewDataset } from '../datasets/preview.ts'
import { restore } from '../datasets/restore.ts'
import { importSeries } from '../datasets/series/import-series.ts'
import { importRun } from '../exports/bundle/import-bundle.ts'
import { drawOverlay } from '../exports/draw-marks.ts'
import { writeExport } from '../exports/write-export.ts'
import { installCuda } from '../models/weights/install-cuda.ts'
import { drawAudit } from '../review/audit/draw-audit.ts'
import { importErrata } from '../review/audit/import-errata.ts'
import { importTags } from '../review/import-tags.ts'
import { compact } from '../store/compact.ts'
import type { Database } from '../store/database.ts'
import { unembeddedIn } from '../store/embeddings.ts'
import { takeSnapshot } from '../store/snapshots.ts'
import { serveWorkspace } from '../workers/serve-workspace.ts'

function workOn(db: Database) {
  const on =
    <Input, Output>(work: (db: Database, input: Input, report: OnProgress) => Output) =>
    (input: Input, report: OnProgress): Output =>
      work(db, input, report)
  const importing = <Input, Output extends { datasetId: number }>(
    work: (db: Database, input: Input, report: OnProgress) => Output | Promise<Output>,
  ) =>
    on(async (_db, input: Input, report) => {
      const imported = await work(db, input, report)
      prepareColumns(db, imported)
      // Before anybody can tag it. The import stands if this fails, and the host tries again and says why.
      await takeSnapshot(db).catch(() => {})
      return imported
    })
  const proposing =
    <Input extends object, Output>(
      kind: FileKind,
      work: (db: Database, input: Input, report: OnProgress) => Promise<Output>,
    ) =>
    (_db: Database, input: Input, report: OnProgress): Promise<Output> =>
      withProposal(db, { ...input, kind }, work(db, input, report))
  return {
    importDataset: importing(proposing('dataset', importDataset)),
    previewDataset: on(proposing('dataset', previewDataset)),
    describeFile: on(describeFile),
    fetchRefCoco: importing(fetchRefCoco),
    linkImages: on(linkImages),
    openFolder: on(openFolder),
    restore: on(restore),
    compact: on(compact),
    takeSnapshot: () => takeSnapshot(db),
    importPredictions: importing(proposing('predictions', importPredictions)),
    previewPredictions: on(proposing('predictions', previewPredictions)),
    importProbeAnswers: on(proposing('predictions', importProbeAnswers)),
    previewProbeAnswers: on(proposing('predictions', previewProbeAnswers)),
    importRun: importing(importRun),
    importTags: on(importTags),
    importErrata: on(importErrata),
    drawAudit: on(drawAudit),
    importSeries: importing(importSeries),
    writeExport: on(writeExport),
    unembeddedIn: on(unembeddedIn),
    clusterTargets: on(clusterTargets),
    drawOverlay,
    installCuda,
  }
}
export type Work = ReturnType<typeof workOn>

serveWorkspace(workOn)
