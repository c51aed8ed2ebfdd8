import type { BoxConvention } from '../../../core/answers/conventions.ts'
import { examples } from '../../../core/format.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import { entriesOf, type Field, type Mapping } from '../../../core/mapping/mapping.ts'
import { valueAtPath } from '../../../core/mapping/paths.ts'
import type { OpenFile, RowList } from '../files/open-file.ts'
import type { Row } from '../files/rows.ts'
import { MappingError, nothingAt } from './mapped-rows.ts'

/** A published way to lay out rows. One with a `map` is a named mapping, and one without is read by code. */
export interface Layout<Format> {
  format: Format
  /** Paths that its first row has, or a test of that row. */
  signs: readonly string[] | ((row: Row, file: OpenFile) => boolean)
  map?: Mapping
  box?: BoxConvention
  rule?: BenchmarkRule
  /** What a mapping cannot say. It is made anew for each file, and changes a row before the mapping reads it. */
  prepare?(): (row: Row) => Row
}

/** No layout fits at all, so in a folder the file may be something else. */
export class UnknownLayoutError extends MappingError {}

export interface Choosing<Known> {
  layouts: readonly Known[]
  /** The one of them whose fields keep their own names. */
  own: Known
  /** Whether rows with these fields are enough for it. */
  isComplete(has: (field: Field) => boolean): boolean
  /** Ends the sentence "FILE is ...". */
  unknown: string
}

/** The layout of a file's rows, and where they are. */
export function chooseLayout<Known extends Layout<string>>(
  file: OpenFile,
  { format, map = {} }: { format?: string | undefined; map?: Mapping | undefined },
  { layouts, own, isComplete, unknown }: Choosing<Known>,
): { list: RowList; layout: Known } {
  const mapped = entriesOf(map).filter(([field, path]) => field !== 'rows' && path)
  const holds = ({ head }: RowList, path: string): boolean => head.some((row) => valueAtPath(row, path) !== undefined)
  const fits = (layout: Known, list: RowList): boolean => {
    const [{ signs }, first] = [layout, list.head[0] as Row]
    if (layout === own) return isComplete((field) => map[field] !== '' && holds(list, map[field] ?? field))
    return typeof signs === 'function'
      ? signs(first, file)
      : signs.every((path) => valueAtPath(first, path) !== undefined)
  }
  const declared = layouts.filter((layout) => layout.format === format)
  // A mapping that is enough by itself stands alone. Any other adds to a named one.
  const tried = format ? declared : mapped.length > 0 ? [own, ...layouts.filter((layout) => layout.map)] : layouts
  const fitOf = (list: RowList) => ({ list, layout: tried.find((layout) => fits(layout, list)) as Known })

  const outer = fitOf(file.listAt(map.rows ?? ''))
  if (outer.layout && (map.rows !== undefined || outer.list.path === '')) return outer
  const lists = map.rows === undefined && file.isDocument ? file.lists() : [outer.list]
  const found = lists.map(fitOf).filter(({ layout }) => layout)
  const [first, ...others] = found.filter(
    ({ list }) => !found.some((other) => list.path.startsWith(`${other.list.path}.`)),
  )
  if (first && others.length === 0) return first
  if (first) {
    const places = [first, ...others].map(({ list }) => list.path)
    throw new MappingError(`${file.path} has rows in several places: ${examples(places, 10)}.`, file.path)
  }

  const missing = (list: RowList) => mapped.filter(([, path]) => !holds(list, path))
  const nearest = lists.toSorted(
    (a, b) => missing(a).length - missing(b).length || b.head.length - a.head.length,
  )[0] as RowList
  const [wrong] = missing(nearest)
  if (wrong) throw new UnknownLayoutError(nothingAt(nearest.head[0] as Row, ...wrong), file.path)
  // Its reader then says what the rows lack.
  if (declared[0] && declared[0] !== own) return { list: declared[0].map ? nearest : outer.list, layout: declared[0] }
  throw new UnknownLayoutError(`${file.path} is ${unknown}`, file.path)
}
