import type { RunSummary } from '../../../../contract/runs.ts'
import { methodInWords } from '../run-text.ts'

/** A row of the list: a run, or a series with its runs. */
export interface Entry {
  key: string
  name: string
  method: string
  dataset: string
  /** For a series, its last step. */
  run: RunSummary
  /** By step. */
  checkpoints: RunSummary[] | null
  /** The id of its newest run. */
  newest: number
  createdAt: string
}

/** `runs` are newest first, and so are the entries. */
export function entriesOf(
  runs: readonly RunSummary[],
  datasets: readonly { id: number; name: string }[] = [],
): Entry[] {
  return [...Map.groupBy(runs, ({ id, series }) => (series ? `series ${series.id}` : `run ${id}`))].map(
    ([key, own]) => {
      const { id: newest, createdAt, series, datasetId } = own[0] as RunSummary
      const inOrder = own.toSorted((a, b) => (a.series?.step ?? 0) - (b.series?.step ?? 0))
      const run = inOrder.at(-1) as RunSummary
      return {
        key,
        name: series?.name ?? run.name,
        method: series ? 'Series' : methodInWords(run),
        dataset: datasets.find(({ id }) => id === datasetId)?.name ?? '',
        run,
        checkpoints: series && inOrder,
        newest,
        createdAt,
      }
    },
  )
}

/** Each word must stand in its name, its method, its dataset or the name of one of its runs. */
export function matches({ name, method, dataset, checkpoints }: Entry, search: string): boolean {
  const text = [name, method, dataset, ...(checkpoints ?? []).map((run) => run.name)].join(' ').toLowerCase()
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

export const COLUMNS = {
  name: { label: 'Run', of: (entry: Entry) => entry.name, isNumber: false },
  method: { label: 'Method', of: (entry: Entry) => entry.method, isNumber: false },
  dataset: { label: 'Dataset', of: (entry: Entry) => entry.dataset, isNumber: false },
  samples: { label: 'Samples', of: ({ run }: Entry) => run.total, isNumber: true },
  accuracy: { label: 'Accuracy', of: ({ run }: Entry) => (run.failed ? null : run.accuracy), isNumber: true },
  made: { label: 'Made', of: (entry: Entry) => entry.newest, isNumber: true },
}

export interface Order {
  column: keyof typeof COLUMNS
  isDescending: boolean
}

/** Rows without a figure come last in either direction. */
export function sorted(entries: readonly Entry[], { column, isDescending }: Order): Entry[] {
  return entries.toSorted((first, second) => {
    const [a, b] = [COLUMNS[column].of(first), COLUMNS[column].of(second)]
    if (a === null || b === null) return Number(a === null) - Number(b === null)
    const rising = typeof a === 'number' ? a - Number(b) : a.localeCompare(`${b}`, 'en', { numeric: true })
    return isDescending ? -rising : rising
  })
}
