import { implement, type Router } from '@orpc/server'
import { seriesContract } from '../../contract/series.ts'
import type { Queries } from '../analysis/queries.worker.ts'
import { sampleAcrossSteps } from '../analysis/series/sample-across.ts'
import { findSeries, renameSeries } from '../store/series.ts'
import { moveToTrash } from '../store/trash.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

export function seriesRouter(context: EngineContext): Router<typeof seriesContract, object> {
  const { db } = context
  const os = implement(seriesContract)
  const queries = context.worker<Queries>('queries')
  return {
    report: os.report.handler(({ input }) => queries.call('seriesReport', input)),
    curves: os.curves.handler(({ input }) => queries.call('seriesCurves', input)),
    replies: os.replies.handler(({ input }) => queries.call('seriesReplies', input)),
    findings: os.findings.handler(({ input }) => queries.call('seriesFindings', input)),
    samples: os.samples.handler(({ input }) => queries.call('imagedFirst', input.filter)),
    sample: os.sample.handler(({ input }) => sampleAcrossSteps(context.judged, input)),
    import: os.import.handler(({ input: { datasetId, ...input } }) => {
      const spec = { kind: 'import', title: `Import the checkpoints of ${input.name}` } as const
      return { jobId: startWork(context, spec, 'importSeries', { ...input, dataset: datasetId }).id }
    }),
    rename: os.rename.handler(({ input }) => write(db, () => renameSeries(db, input.seriesId, input.name))),
    delete: os.delete.handler(({ input }) =>
      write(db, () => moveToTrash(db, 'series', findSeries(db, input.seriesId))),
    ),
  }
}
