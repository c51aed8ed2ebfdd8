import { useMemo } from 'react'
import { useSearch } from 'wouter/use-browser-location'
import { type ComparisonFilter, filterFromText, filterToText, type SampleFilter } from '../contract/filter.ts'
import type { Draw, PairGroup } from '../contract/probes.ts'
import type { ProbeName } from '../core/probes/probes.ts'

function withSearch(path: string, ...parts: string[]): string {
  const search = parts.filter(Boolean).join('&')
  return search ? `${path}?${search}` : path
}

const runList = (runIds: readonly number[]): string => (runIds.length > 0 ? `runs=${runIds.join(',')}` : '')

const drawText = (draw?: Draw | null): string => (draw ? `seed=${draw.seed}&drawn=${draw.drawn}` : '')

export const routes = {
  home: (): string => '/',
  browse: (filter: SampleFilter = {}): string => withSearch('/browse', filterToText(filter)),
  sample: (sampleId: number, filter: SampleFilter = {}): string =>
    withSearch(`/sample/${sampleId}`, filterToText(filter)),
  review: (setId?: number): string => (setId ? `/review/${setId}` : '/review'),
  /** Without a sample, at the first that the reviewer has not judged. */
  audit: (setId: number, sampleId?: number): string => `/review/${setId}/judge${sampleId ? `/${sampleId}` : ''}`,
  ground: (): string => '/ground',
  annotate: (datasetId?: number): string => withSearch('/annotate', filterToText({ dataset: datasetId })),
  runs: (): string => '/runs',
  /** The runs page with its form open on these samples. */
  newRun: (filter: SampleFilter = {}): string => withSearch('/runs', 'new=1', filterToText(filter)),
  importSeries: (): string => '/runs?checkpoints=1',
  /** With `since`, only the steps from that one on. */
  series: (seriesId: number, since?: number): string =>
    withSearch(`/series/${seriesId}`, since === undefined ? '' : `since=${since}`),
  /** The filter's run is the step that shows first. */
  seriesSample: (seriesId: number, sampleId: number, filter: SampleFilter = {}): string =>
    withSearch(`/series/${seriesId}/sample/${sampleId}`, filterToText(filter)),
  datasets: (): string => '/datasets',
  settings: (): string => '/settings',
  compare: (runIds: readonly number[] = [], filter: ComparisonFilter = {}): string =>
    withSearch('/compare', runList(runIds), filterToText(filter), filter.withoutErrors ? 'withoutErrors' : ''),
  compareSample: (sampleId: number, runIds: readonly number[], filter: ComparisonFilter = {}): string =>
    withSearch(
      `/compare/sample/${sampleId}`,
      runList(runIds),
      filterToText(filter),
      filter.withoutErrors ? 'withoutErrors' : '',
    ),
  /** Without a draw, the first run's latest. */
  probes: (runIds: readonly number[], draw?: Draw | null): string =>
    withSearch('/probes', runList(runIds), drawText(draw)),
  probeSamples: (
    runId: number,
    draw: Draw | null | undefined,
    probes: readonly ProbeName[],
    group: PairGroup,
  ): string =>
    withSearch('/probes/samples', runList([runId]), drawText(draw), `probes=${probes.join(',')}`, `group=${group}`),
  analyse: (runId?: number): string => (runId ? `/analyse/${runId}` : '/analyse'),
}

/** The filter in the address, with its dataset and run. */
export function useUrlFilter(): SampleFilter {
  // The raw text: wouter's usual hook decodes it once, which would turn an escaped "%" into an escape.
  const search = useSearch()
  return useMemo(() => filterFromText(search), [search])
}

/** The runs that the address compares. */
export function useUrlRuns(): number[] {
  const list = new URLSearchParams(useSearch()).get('runs') ?? ''
  return useMemo(() => [...new Set(list.split(',').map(Number))].filter((id) => Number.isInteger(id) && id > 0), [list])
}

export function useUrlDraw(): Draw | undefined {
  const asked = new URLSearchParams(useSearch())
  const [seed, drawn] = ['seed', 'drawn'].map((name) => Number(asked.get(name) ?? Number.NaN)) as [number, number]
  return Number.isInteger(seed) && Number.isInteger(drawn) ? { seed, drawn } : undefined
}
