import type { DatasetFormat } from '../../contract/data-formats.ts'
import { InputError } from '../../core/errors.ts'
import type { BenchmarkRule } from '../../core/geometry/benchmark-rule.ts'
import { entriesOf, type LayoutChoice } from '../../core/mapping/mapping.ts'
import { type Container, collect, type OpenFile, openFile, type RowList } from './files/open-file.ts'
import { inspect } from './files/read.ts'
import { DATASET_LAYOUTS, type DatasetLayout } from './formats/layouts.ts'
import { readMapped } from './formats/mapped.ts'
import { chooseLayout } from './mapped/choose-layout.ts'
import type { ReadContext, ReadSample } from './read-sample.ts'

export interface FileChoice extends LayoutChoice {
  /** Recognised from each file unless given. */
  format?: DatasetFormat | undefined
}

export interface ReadFile {
  format: DatasetFormat
  rule: BenchmarkRule | undefined
  samples: ReadSample[]
  /** Only the file's start was read. */
  isPartial: boolean
}

/** A preview of a larger file that cannot be read in part names its format, and draws nothing. */
const WHOLE_PREVIEW_BYTES = 60_000_000

export function containerOfFormat(format: DatasetFormat): Container {
  return DATASET_LAYOUTS.layouts.find((layout) => layout.format === format)?.container ?? 'json'
}

export function datasetLayoutOf(
  file: OpenFile,
  { format, map }: FileChoice,
): { list: RowList; layout: DatasetLayout; format: DatasetFormat } {
  // Both names stand for our own fields, whatever holds them.
  const isOwn = format === 'jsonl' || format === 'csv'
  const layouts = DATASET_LAYOUTS.layouts.filter(
    (layout) => !isOwn || layout.format === 'jsonl' || layout.format === 'csv',
  )
  const found = chooseLayout(file, { format: isOwn ? undefined : format, map }, { ...DATASET_LAYOUTS, layouts })
  const isCsv = found.layout === DATASET_LAYOUTS.own && file.container === 'csv'
  return { ...found, format: isCsv ? 'csv' : found.layout.format }
}

/** The file's ending tells its container, and its first rows tell its layout. */
export async function readFile(
  path: string,
  choice: FileChoice,
  context: ReadContext,
  isPreview = false,
): Promise<ReadFile> {
  const file = await openFile(path, { usual: choice.format && containerOfFormat(choice.format), isPreview })
  const { list, layout, format } = datasetLayoutOf(file, choice)
  const found = { format, rule: layout.rule, isPartial: file.isPartial }
  if (file.isPartial && layout.needsWholeFile)
    return inspect(path).size > WHOLE_PREVIEW_BYTES ? { ...found, samples: [] } : readFile(path, choice, context)
  if (!layout.read && !layout.stream)
    return { ...found, samples: await readMapped(list.all(), path, context, choice, layout) }
  if (choice.box || entriesOf(choice.map ?? {}).some(([field]) => field !== 'rows'))
    throw new InputError(
      `${path} is in the format ${format}, which says itself where its fields are and how its boxes are written.`,
    )
  const samples = await (layout.stream?.(list, path, context) ??
    layout.read?.(await collect(list.all()), path, context))
  return { ...found, samples: samples ?? [] }
}
