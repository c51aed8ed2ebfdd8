import { filterFromText, filterToText } from '../../../contract/filter.ts'
import type { SeriesFinding, SeriesFindings } from '../../../contract/series.ts'
import { formatCount, formatPercent } from '../../../core/format.ts'
import { reachInWords } from '../findings/findings.ts'
import { type Found, Population, type Turned } from '../findings/population.ts'
import type { SeriesSamples } from './series-samples.ts'

const KINDS = ['learned', 'forgotten'] as const

/** The groups in which samples were learned, or forgotten, more often than in the rest. */
export function seriesFindings(shared: SeriesSamples): SeriesFindings {
  const { db, index, rows, columns, last, filter } = shared
  if (shared.checkpoints.length < 2 || rows.length === 0)
    return { findings: [], leads: [], summary: 'A search needs two steps that have scored the same samples.' }
  const histories = new Map(Array.from(rows, (row) => [columns.ids[row], shared.historyIn(row)]))
  const population = new Population(db, { ...filter, run: last.runId }, (id) => histories.has(id), index)

  const searches = KINDS.map((kind) => ({
    kind,
    ...population.groupsWhere((id) => histories.get(id) === kind, KINDS.length),
  }))
  const said = (kind: SeriesFinding['kind'], { places, ...group }: Turned): SeriesFinding => {
    const { mean, restMean, samples, where } = group
    return {
      ...group,
      kind,
      sentence: `Where ${where}, ${formatCount(mean * samples)} of ${formatCount(samples)} samples were ${kind} (${formatPercent(mean)}), and ${formatPercent(restMean)} of the rest.`,
      filter: filterToText({ ...filterFromText(group.filter), history: [kind] }),
      pointsAtStake: ((mean - restMean) * samples) / rows.length,
    }
  }
  const listed = (part: 'found' | 'leads'): SeriesFinding[] =>
    searches
      .flatMap((search) => search[part].map((turned) => said(search.kind, turned)))
      .sort((a, b) => b.pointsAtStake - a.pointsAtStake)

  const findings = listed('found')
  const quiet = KINDS.filter((kind) => !findings.some((finding) => finding.kind === kind))
  const weakest = searches.reduce((a, b): typeof a => ((a.detectable ?? 1) >= (b.detectable ?? 1) ? a : b)) as Found
  const reach = reachInWords(weakest, rows.length, 'an excess')
  return {
    findings,
    leads: listed('leads'),
    summary: quiet.length > 0 ? `No group stands out in what was ${quiet.join(' or ')}. ${reach}` : reach,
  }
}
