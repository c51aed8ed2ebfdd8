import type { Report } from '../../../contract/analysis.ts'
import { counted, percent, points, range, roughly, ruleText, whole } from '../../../core/analysis/figures.ts'
import { repeatsSentence } from '../../../core/analysis/repeats.ts'
import type { Rate } from '../../../core/analysis/statistics.ts'
import { type Bill, tokensOf } from '../../../core/analysis/usage.ts'
import { labelled } from './labels.ts'
import type { Table } from './render.ts'

function rateText({ accuracy, correct, scored, interval }: Rate): string {
  const spread = interval ? `; 95% interval ${range(interval)}` : ''
  return `${percent(accuracy)} (${whole(correct)} of ${whole(scored)}${spread})`
}

function billText(bill: Bill): string {
  return `${counted(bill.calls, 'call')}, ${counted(tokensOf(bill), 'token')}${bill.cost ? `, cost ${roughly(bill.cost)}` : ''}`
}

/** A run in a few lines. */
export function summaryOf(report: Report): Table {
  const { corrected, generalised, reasoning, repeats, scored } = report
  const blame = Object.entries(report.blame).map(
    ([name, count]) => `${name} ${whole(count)} (${points(count / scored)})`,
  )
  const lines = [
    scored > 0 ? `Accuracy: ${rateText(report)}, at ${ruleText(report.rule)}.` : 'No labelled sample is finished.',
    corrected &&
      `With corrected labels: ${rateText(corrected)}; ${corrected.relabelled} relabelled, ${corrected.excluded} excluded, ${corrected.reworded} reworded but not asked again.`,
    report.unlabelled > 0 && `Without a label, so not scored: ${counted(report.unlabelled, 'sample')}.`,
    generalised &&
      `gRefCOCO's metrics: Pr@(F1=1) ${percent(generalised.precision)}, N-acc ${percent(generalised.noTargetAccuracy)}, T-acc ${percent(generalised.targetAccuracy)}.`,
    report.masks > 0 &&
      `Mask mean IoU: ${percent(report.maskIou)}, on ${counted(report.masks, 'sample')} with a true mask.`,
    report.candidateRecall !== null &&
      `Candidate recall: ${percent(report.candidateRecall)}, with ${roughly(report.meanCandidates)} candidates a sample. Always taking the largest: ${percent(report.largestCandidateAccuracy)}.`,
    blame.length > 0 && `Blame, in samples (and points): ${blame.join(', ')}.`,
    `Counted apart: ${whole(report.rejections)} rejected, ${whole(report.unreadable)} unreadable, ${counted(report.errors, 'error')}.`,
    reasoning &&
      `Reasoning: ${roughly(reasoning.meanSteps)} steps a reply; ${whole(reasoning.withoutSteps)} of ${whole(reasoning.replies)} replies have none.`,
    repeats && repeatsSentence(repeats),
    report.modelSecondsPerSample !== null &&
      `Seconds a sample: ${roughly(report.secondsPerSample)} by the clock, ${roughly(report.modelSecondsPerSample)} in model calls with cached ones counted.`,
    report.method && `Spent: ${billText(report.spent)}. Saved by the cache: ${billText(report.saved)}.`,
    ...report.caveats.map(({ text }) => text),
  ]
  return {
    title: `${labelled(report.name, report.caveats)} on ${report.dataset}`,
    rows: [],
    notes: lines.filter((line) => typeof line === 'string'),
  }
}
