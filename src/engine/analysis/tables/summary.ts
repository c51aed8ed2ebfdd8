import { hasOwnSteps, type Report } from '../../../contract/analysis.ts'
import { labelled } from '../../../contract/figure-labels.ts'
import { repeatsSentence } from '../../../core/comparison/repeats.ts'
import { reuseInWords, unansweredInWords } from '../../../core/cost/estimate-text.ts'
import { type Bill, tokensOf } from '../../../core/cost/usage.ts'
import { examples, formatCount, plural } from '../../../core/format.ts'
import { percent, points, range, roughly, ruleText } from '../../../core/scoring/figures.ts'
import { labelsNote } from '../../../core/scoring/labels.ts'
import type { Rate } from '../../../core/statistics/statistics.ts'
import { masksInWords } from './masks.ts'
import type { Table } from './render.ts'

function rateText({ accuracy, correct, scored, interval }: Rate): string {
  const spread = interval ? `; 95% interval ${range(interval)}` : ''
  return `${percent(accuracy)} (${formatCount(correct)} of ${formatCount(scored)}${spread})`
}

function billText(bill: Bill): string {
  return `${plural(bill.calls, 'call')}, ${plural(tokensOf(bill), 'token')}${bill.cost ? `, cost ${roughly(bill.cost)}` : ''}`
}

/** A run in a few lines. */
export function summaryOf(report: Report): Table {
  const { generalised, reasoning, repeats, scored, thresholdAccuracy: strict } = report
  const otherLabels = report.scoredAgainst === 'source' ? 'corrected' : 'source'
  const other = report[otherLabels]
  const listed = (title: string, counts: Record<string, number>): string | false => {
    const parts = Object.entries(counts).map(
      ([name, count]) => `${name} ${formatCount(count)} (${points(count / scored)})`,
    )
    return parts.length > 0 && `${title}, in samples (and points): ${parts.join(', ')}.`
  }
  const accuracy =
    report.pointAccuracy === null
      ? `Accuracy: ${rateText(report)}, at ${ruleText(report.rule)}.`
      : `Point accuracy: ${rateText(report)}, inside the ground-truth box.`
  const lines = [
    report.failed && 'Failed: every finished sample is an error.',
    scored > 0 ? accuracy : 'No labelled sample is finished.',
    strict &&
      `Ref-L4's figures: Acc@0.5 ${percent(strict.at50)}, Acc@0.75 ${percent(strict.at75)}, Acc@0.9 ${percent(strict.at90)}, mAcc from 0.5 to 0.95 ${percent(strict.mean)}.`,
    report.scoredAgainst === 'source' && scored > 0 && labelsNote('source'),
    other && `Under the ${otherLabels} labels: ${rateText(other)}.`,
    ...(report.audit?.sentences ?? []),
    report.unlabelled > 0 && `Without a label, so not scored: ${plural(report.unlabelled, 'sample')}.`,
    generalised &&
      `gRefCOCO's metrics: Pr@(F1=1) ${percent(generalised.precision)}, N-acc ${percent(generalised.noTargetAccuracy)}, T-acc ${percent(generalised.targetAccuracy)}.`,
    report.masks > 0 && masksInWords(report),
    report.candidateRecall !== null &&
      `Candidate recall: ${percent(report.candidateRecall)}, with ${roughly(report.meanCandidates)} candidates a sample.`,
    listed('Blame', report.blame),
    hasOwnSteps(report) && listed('Lost at', report.lostAt),
    listed('Misses', report.miss),
    `Counted apart: ${formatCount(report.rejections)} rejected, ${formatCount(report.unreadable)} unreadable, ${report.noAnswers > 0 ? `${formatCount(report.noAnswers)} with no answer, ` : ''}${plural(report.errors, 'error')}.`,
    reasoning &&
      `Reasoning: ${roughly(reasoning.meanSteps)} steps a reply; ${formatCount(reasoning.withoutSteps)} of ${formatCount(reasoning.replies)} replies have none.`,
    repeats && repeatsSentence(repeats),
    report.modelSecondsPerSample !== null &&
      `Seconds a sample: ${roughly(report.secondsPerSample)} by the clock, ${roughly(report.modelSecondsPerSample)} in model calls with cached ones counted.`,
    report.method && `Spent: ${billText(report.spent)}. Saved by the cache: ${billText(report.saved)}.`,
    report.unanswered > 0 && unansweredInWords(report.unanswered),
    report.reused?.some(({ calls }) => calls > 0) && reuseInWords(report.reused),
    report.lineage.length > 0 &&
      `Made from: ${report.lineage.map(({ name, changed }) => (changed.length > 0 ? `${name}, changing ${examples(changed)}` : name)).join('; then ')}.`,
    ...report.caveats.map(({ text }) => text),
  ]
  return {
    title: `${labelled(report.name, report.caveats)} on ${report.dataset}`,
    rows: [],
    notes: lines.filter((line) => typeof line === 'string'),
  }
}
