import type { MissedRequest, SweepRequest } from '../../contract/analysis.ts'
import type { GroupsRequest, ListRequest } from '../../contract/compare.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import type { FindingsRequest } from '../../contract/findings.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import type { PairsRequest, ProbeReportRequest, ProbeRequest } from '../../contract/probes.ts'
import type { SeriesRequest } from '../../contract/series.ts'
import { SampleIndex } from '../browse/sample-index.ts'
import { planProbes } from '../runs/probes/plan.ts'
import type { Database } from '../store/database.ts'
import { withImageFiles } from '../store/filter-facts.ts'
import { serveWorkspace } from '../workers/serve-workspace.ts'
import { breakDown } from './breakdown.ts'
import { compareRuns } from './compare-runs.ts'
import { findingsOf } from './findings/findings.ts'
import { type BaselinesRequest, baselinesFor } from './probes/baselines.ts'
import { pairPage } from './probes/pairs.ts'
import { probeReport, probeReports } from './probes/report.ts'
import { promptHistories } from './prompt-history.ts'
import { underBoth } from './ranking-change.ts'
import { RecallSweeps } from './recall-sweeps.ts'
import { groupSamples, listSamples } from './sample-lists.ts'
import { scoreRun } from './score-run.ts'
import { seriesCurves } from './series/curves.ts'
import { seriesFindings } from './series/findings.ts'
import { seriesReplies } from './series/replies.ts'
import { seriesReport } from './series/report.ts'
import { SeriesSamples } from './series/series-samples.ts'

function queriesOn(db: Database) {
  const sweeps = new RecallSweeps()
  // One transaction each, so that the figures of a live run agree with each other.
  const atOneMoment = db.transaction.bind(db) as <Query>(query: Query) => Query
  // A series' page asks several things of the same columns.
  const index = new SampleIndex(db)
  const ofSeries = <Request extends SeriesRequest, Reply>(query: (shared: SeriesSamples, request: Request) => Reply) =>
    atOneMoment((request: Request) => query(new SeriesSamples(db, request, index), request))
  return {
    imagedFirst(filter: SampleFilter) {
      const ids = [...index.ids(filter)]
      return [...new Set([...withImageFiles(db, ids, ids.length), ...ids])]
    },
    seriesReport: ofSeries(seriesReport),
    seriesCurves: ofSeries((shared, { by }: SeriesRequest & { by: string }) => seriesCurves(shared, by)),
    seriesReplies: ofSeries(seriesReplies),
    seriesFindings: ofSeries(seriesFindings),
    breakDown: (runId: number) => breakDown(db, runId),
    findings: (request: FindingsRequest) => findingsOf(db, request),
    listSamples: atOneMoment((request: ListRequest) => listSamples(db, request)),
    groupSamples: atOneMoment((request: GroupsRequest) => groupSamples(db, request)),
    sweep: atOneMoment((request: SweepRequest, report: OnProgress) => sweeps.sweep(db, request, report)),
    missed: atOneMoment((request: MissedRequest, report: OnProgress) => sweeps.missed(db, request, report)),
    planProbes: atOneMoment((request: ProbeRequest) => planProbes(db, request)),
    probeReport: atOneMoment((request: ProbeReportRequest) => probeReport(db, request)),
    probeReports: atOneMoment((request: Parameters<typeof probeReports>[1]) => probeReports(db, request)),
    pairPage: atOneMoment((request: PairsRequest) => pairPage(db, request)),
    baselines: atOneMoment((request: BaselinesRequest) => baselinesFor(db, request)),
    promptHistories: atOneMoment(() => promptHistories(db)),
    underBoth: (runIds: number[]) => underBoth(db, runIds),
    scoreRun: (runId: number) => scoreRun(db, runId),
    compareRuns: ({ runIds, filter }: Omit<ListRequest, 'list'>) => compareRuns(db, runIds, undefined, filter),
  }
}
export type Queries = ReturnType<typeof queriesOn>

serveWorkspace(queriesOn)
