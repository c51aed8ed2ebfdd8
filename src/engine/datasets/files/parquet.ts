import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { InputError, messageOf } from '../../../core/errors.ts'
import { isBranch } from '../../../core/mapping/paths.ts'
import { checkCount, checkSize } from './read.ts'
import type { Row } from './rows.ts'

const MAX_GROUP_BYTES = 2_000_000_000

interface ParquetTable {
  rowCount: number
  /** One row group at a time, since a shard with images in it runs to hundreds of megabytes. */
  rows(wanted?: { columns?: readonly string[] | undefined; most?: number }): AsyncGenerator<Row>
}

/** As JSON would hold it. An integer too large for a number becomes text. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
  if (typeof value === 'number') return Number.isFinite(value) ? value : null
  if (value instanceof Date) return value.toJSON()
  if (Array.isArray(value)) return value.map(plain)
  if (!isBranch(value)) return value ?? null
  return Object.fromEntries(Object.entries(value).map(([key, cell]) => [key, plain(cell)]))
}

export async function openParquet(path: string): Promise<ParquetTable> {
  const refuse = (error: unknown): never => {
    throw new InputError(`${path} is not a readable parquet file; it may be cut short (${messageOf(error)}).`)
  }
  const file = await asyncBufferFromFile(path).catch(refuse)
  const metadata = await parquetMetadataAsync(file).catch(refuse)
  const rowCount = Number(metadata.num_rows)
  checkCount(path, rowCount)
  for (const group of metadata.row_groups)
    checkSize(`A row group of ${path}, unpacked,`, Number(group.total_byte_size), MAX_GROUP_BYTES)
  const present = parquetSchema(metadata).children.map(({ element }) => element.name)
  return {
    rowCount,
    async *rows({ columns: wanted = present, most = rowCount } = {}) {
      const columns = wanted.filter((column) => present.includes(column))
      let rowStart = 0
      for (const group of metadata.row_groups) {
        if (rowStart >= most) return
        const rowEnd = Math.min(most, rowStart + Number(group.num_rows))
        const options = { file, metadata, columns, rowStart, rowEnd, compressors, utf8: false }
        for (const [index, value] of (await parquetReadObjects(options).catch(refuse)).entries()) {
          yield { value: plain(value), where: `${path}, row ${rowStart + index + 1}` }
        }
        rowStart = rowEnd
      }
    },
  }
}
