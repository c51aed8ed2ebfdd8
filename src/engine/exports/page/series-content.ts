import { changeChart, curveChart, curvesChart, historiesChart, replyCharts } from '../../../charts/series-charts.ts'
import { filterFromText } from '../../../contract/filter.ts'
import { LEADS_TEXT } from '../../../contract/finding-text.ts'
import type { SeriesRequest } from '../../../contract/series.ts'
import { detailsOfChange, storyOf } from '../../../contract/series-text.ts'
import { InputError } from '../../../core/errors.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { HISTORY_TEXT, type History } from '../../../core/series/history.ts'
import { spread } from '../../../core/series/steps.ts'
import { seriesCurves } from '../../analysis/series/curves.ts'
import { seriesFindings } from '../../analysis/series/findings.ts'
import { seriesReplies } from '../../analysis/series/replies.ts'
import { seriesReport, sinceReadable } from '../../analysis/series/report.ts'
import { SeriesSamples } from '../../analysis/series/series-samples.ts'
import { repliesTables, stepsTable } from '../../analysis/tables/series.ts'
import type { SampleIndex } from '../../browse/sample-index.ts'
import type { Database } from '../../store/database.ts'
import type { PageContent } from './content.ts'

/** In the gallery. More would leave no room for the images. */
const MOST_STEPS = 12
const MOST_TELLING_FIRST: History[] = ['learned', 'forgotten', 'unstable', 'never', 'always']

export function seriesContent(
  db: Database,
  index: SampleIndex,
  request: SeriesRequest & { by?: string | undefined },
): PageContent {
  const shared = new SeriesSamples(db, request, index)
  const [report, replies] = [seriesReport(shared), seriesReplies(shared)]
  if (report.samples === 0) throw new InputError(`There is no sample that every step of ${report.name} has scored.`)
  const by = request.by ?? report.breakdowns[0]?.by
  const followed = sinceReadable(shared, report)
  const from = `from step ${formatCount(followed.checkpoints[0]?.step)} on`
  const { findings, leads, summary } = seriesFindings(followed)
  const byHistory = Map.groupBy(followed.rows, (row) => followed.historyIn(row))
  const shown = spread(shared.checkpoints, MOST_STEPS)
  return {
    title: report.name,
    subtitle: `A series of ${plural(report.steps.length, 'checkpoint')} on ${report.dataset}`,
    sections: [
      {
        heading: 'What training changed',
        sentences: storyOf(report, replies),
        charts: [curveChart(report), ...(by ? [curvesChart(report, seriesCurves(shared, by))] : [])],
        notes: report.notes,
      },
      {
        heading: `What was learned and forgotten, ${from}`,
        charts: [historiesChart(report)],
        findings: findings.map((finding) => ({
          sentence: finding.sentence,
          details: detailsOfChange(finding),
          chart: changeChart(report, finding),
          label: `${HISTORY_TEXT[finding.kind].label} where ${finding.where}`,
          sampleIds: [...index.ids({ ...filterFromText(finding.filter), run: shared.last.runId })],
          examples: finding.examples,
        })),
        notes: [summary],
      },
      { heading: LEADS_TEXT, sentences: leads.map(({ sentence }) => sentence), isFolded: true },
      { heading: 'How the replies change', charts: replyCharts(report, replies) },
      { heading: 'Tables', tables: [stepsTable({ ...report, notes: [] }), ...repliesTables(replies)], isFolded: true },
    ],
    answerers: shown.map(({ runId, step }) => ({ runId, label: `Step ${formatCount(step)}` })),
    isSeries: true,
    groups: {
      heading: `History, ${from}`,
      members: new Map(
        MOST_TELLING_FIRST.map((history) => [
          HISTORY_TEXT[history].label,
          byHistory.get(history)?.map((row) => shared.columns.ids[row] as number) ?? [],
        ]),
      ),
    },
  }
}
