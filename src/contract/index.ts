import { analysisContract } from './analysis.ts'
import { annotateContract } from './annotate.ts'
import { auditContract } from './audit.ts'
import { browseContract } from './browse.ts'
import { compareContract } from './compare.ts'
import { datasetsContract } from './datasets.ts'
import { exportsContract } from './exports.ts'
import { findingsContract } from './findings.ts'
import { jobsContract } from './jobs.ts'
import { looksContract } from './looks.ts'
import { masksContract } from './masks.ts'
import { modelsContract } from './models.ts'
import { probesContract } from './probes.ts'
import { reviewContract } from './review.ts'
import { reviewSetsContract } from './review-sets.ts'
import { runsContract } from './runs.ts'
import { seriesContract } from './series.ts'
import { serversContract } from './servers.ts'
import { systemContract } from './system.ts'
import { tracesContract } from './traces.ts'
import { workspaceContract } from './workspace.ts'

export const contract = {
  analysis: analysisContract,
  annotate: annotateContract,
  audit: auditContract,
  browse: browseContract,
  compare: compareContract,
  datasets: datasetsContract,
  exports: exportsContract,
  findings: findingsContract,
  jobs: jobsContract,
  looks: looksContract,
  masks: masksContract,
  models: modelsContract,
  probes: probesContract,
  review: reviewContract,
  reviewSets: reviewSetsContract,
  runs: runsContract,
  series: seriesContract,
  servers: serversContract,
  system: systemContract,
  traces: tracesContract,
  workspace: workspaceContract,
}
