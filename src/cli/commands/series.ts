import { Command } from 'commander'
import type { TableFormat } from '../../contract/analysis.ts'
import { LEADS_TEXT } from '../../contract/finding-text.ts'
import type { SeriesFinding } from '../../contract/series.ts'
import { detailsOfChange, storyOf } from '../../contract/series-text.ts'
import { formatCount, plural } from '../../core/format.ts'
import { seriesCurves } from '../../engine/analysis/series/curves.ts'
import { seriesFindings } from '../../engine/analysis/series/findings.ts'
import { seriesReplies } from '../../engine/analysis/series/replies.ts'
import { seriesReport, sinceReadable } from '../../engine/analysis/series/report.ts'
import { SeriesSamples } from '../../engine/analysis/series/series-samples.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { curvesTable, historiesTable, repliesTables, stepsTable } from '../../engine/analysis/tables/series.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import { findSeries } from '../../engine/store/series.ts'
import { action } from '../action.ts'
import { wholeNumber } from '../options.ts'
import { type PageOptions, savePage, wantsPage, withPageOptions } from '../save-page.ts'
import { formatOption, labelsOption } from '../scoring-options.ts'

interface Options extends PageOptions {
  since?: number
  by?: string
  filter?: string
  format: TableFormat
}

const entryOf = (finding: SeriesFinding): string =>
  `${finding.sentence}\n   ${detailsOfChange(finding).join(', ')}\n   --filter '${finding.filter}'`

export function seriesCommand(): Command {
  const command = new Command('series')
    .description('what training changed, across the checkpoints of a series')
    .argument('<name>', 'as given to "import predictions --series"')
    .option('--since <step>', 'only the steps from this one on', wholeNumber(0))
    .option('--by <facet>', 'add the curve of each group, such as size or field:NAME (default: split)')
    .option('--filter <filter>', 'as in the address of the grid, such as "wording=position"')
    .addOption(labelsOption())
    .addOption(formatOption())
    .option('--out <file>', 'write a page to send, ending in .html')
  return withPageOptions(command).action(
    action<Options>(({ context, args: [name = ''], options }) => {
      const { judged: db } = context
      const request = { seriesId: findSeries(db, name).id, since: options.since, filter: typedFilter(options.filter) }
      if (wantsPage(options)) return savePage(context, { ...request, by: options.by }, options)

      const shared = new SeriesSamples(db, request)
      const [report, replies] = [seriesReport(shared), seriesReplies(shared)]
      const followed = sinceReadable(shared, report)
      const found = seriesFindings(followed)
      const by = options.by ?? report.breakdowns.find((each) => each.by === 'split')?.by
      const curves = by === undefined ? null : seriesCurves(shared, by)
      const story = storyOf(report, replies)
      const sentences = [
        { title: `${report.name}: ${plural(report.steps.length, 'checkpoint')}`, notes: story },
        {
          title: `What was learned and forgotten, from step ${formatCount(followed.checkpoints[0]?.step)} on`,
          notes: [...found.findings.map(entryOf), found.summary],
        },
        { title: LEADS_TEXT, notes: found.leads.map(entryOf) },
      ]
      const tables = [
        ...sentences.filter(({ notes }) => notes.length > 0).map((part) => ({ ...part, rows: [] })),
        stepsTable(report),
        historiesTable(report),
        ...(curves ? [curvesTable(report, curves)] : []),
        ...repliesTables(replies),
      ]
      return { json: { ...report, story, curves, replies, ...found }, text: renderTables(tables, options.format) }
    }),
  )
}
