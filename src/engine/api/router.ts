import type { Router } from '@orpc/server'
import type { contract } from '../../contract/index.ts'
import { analysisRouter } from './analysis.ts'
import { annotateRouter } from './annotate.ts'
import { auditRouter } from './audit.ts'
import { browseRouter } from './browse.ts'
import { compareRouter } from './compare.ts'
import type { EngineContext } from './context.ts'
import { datasetsRouter } from './datasets.ts'
import { exportsRouter } from './exports.ts'
import { findingsRouter } from './findings.ts'
import { jobsRouter } from './jobs.ts'
import { looksRouter } from './looks.ts'
import { masksRouter } from './masks.ts'
import { modelsRouter } from './models.ts'
import { probesRouter } from './probes.ts'
import { reviewRouter } from './review.ts'
import { reviewSetsRouter } from './review-sets.ts'
import { runsRouter } from './runs.ts'
import { seriesRouter } from './series.ts'
import { serversRouter } from './servers.ts'
import { systemRouter } from './system.ts'
import { tracesRouter } from './traces.ts'
import { workspaceRouter } from './workspace.ts'

export function createRouter(context: EngineContext): Router<typeof contract, object> {
  return {
    analysis: analysisRouter(context),
    annotate: annotateRouter(context),
    audit: auditRouter(context),
    browse: browseRouter(context),
    compare: compareRouter(context),
    datasets: datasetsRouter(context),
    exports: exportsRouter(context),
    findings: findingsRouter(context),
    jobs: jobsRouter(context),
    looks: looksRouter(context),
    masks: masksRouter(context),
    models: modelsRouter(context),
    probes: probesRouter(context),
    review: reviewRouter(context),
    reviewSets: reviewSetsRouter(context),
    runs: runsRouter(context),
    series: seriesRouter(context),
    servers: serversRouter(context),
    system: systemRouter(context),
    traces: tracesRouter(context),
    workspace: workspaceRouter(context),
  }
}
