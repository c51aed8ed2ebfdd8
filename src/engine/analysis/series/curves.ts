import { filterOn, type SampleFilter } from '../../../contract/filter.ts'
import type { SeriesCurves } from '../../../contract/series.ts'
import { inNumberOrder, valueInWords } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { inNaturalOrder, textOf } from '../../../core/facets/facet.ts'
import { BREAKDOWNS, FACETS } from '../../../core/facets/facets.ts'
import { rateOf } from '../../../core/statistics/statistics.ts'
import type { Column } from '../../browse/column.ts'
import type { SeriesSamples } from './series-samples.ts'

/** Of a facet with more values, the largest groups. */
const MOST_GROUPS = 30

interface Breakdown {
  by: string
  label: string
  column: Column
  groups: { key: string; label: string; filter: SampleFilter }[]
}

/** The facets, and the names in the dataset's metadata, that part these samples. */
export function breakdownsOf({ columns, rows }: SeriesSamples): Breakdown[] {
  const ofFacets = BREAKDOWNS.map((by): Breakdown => {
    const [facet, column] = [FACETS[by], columns.facets.byName[by]]
    const keys = inNaturalOrder(facet, column.count(rows))
    const groups = keys.map((key) => ({ key, label: textOf(facet, key).label, filter: filterOn(by, key) }))
    return { by, label: facet.label, column, groups }
  })
  const ofMetadata = columns.fields.offered.map(({ name, column }): Breakdown => {
    const keys = [...column.count(rows).keys()].sort(inNumberOrder)
    const groups = keys.map((key) => ({ key, label: valueInWords(key), filter: { field: [`${name}=${key}`] } }))
    return { by: `field:${name}`, label: name, column, groups }
  })
  return [...ofFacets, ...ofMetadata].filter(({ groups }) => groups.length > 1)
}

export function seriesCurves(shared: SeriesSamples, by: string): SeriesCurves {
  const offered = breakdownsOf(shared)
  const breakdown = offered.find((each) => each.by === by)
  if (!breakdown) {
    const known = offered.map((each) => each.by).join(', ') || 'nothing'
    throw new InputError(`"${by}" does not part the samples of ${shared.series.name}. They differ in: ${known}.`)
  }
  const { label, column, groups } = breakdown
  const counts = column.count(shared.rows)
  const largest = groups.toSorted((a, b) => (counts.get(b.key) ?? 0) - (counts.get(a.key) ?? 0)).slice(0, MOST_GROUPS)
  return {
    by,
    label,
    groups: groups
      .filter((group) => largest.includes(group))
      .map(({ key, ...group }) => {
        const misses = column.misses([key])
        const rows = shared.rows.filter((row) => !misses[row])
        return { ...group, samples: rows.length, steps: shared.hitsIn(rows).map(rateOf) }
      }),
  }
}
