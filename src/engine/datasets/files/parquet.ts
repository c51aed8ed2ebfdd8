import { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet'
import { compressors } from 'hyparquet-compressors'
import { InputError, messageOf } from '../../../core/errors.ts'
import { checkCount } from './read.ts'
import type { Row } from './rows.ts'

export interface ParquetTable {
  columns: string[]
  rowCount: number
  /** One row group at a time, since a shard with pictures in it runs to hundreds of megabytes. */
  rows(columns: string[]): AsyncGenerator<Row>
}

export async function openParquet(path: string): Promise<ParquetTable> {
  const refuse = (error: unknown): never => {
    throw new InputError(`${path} is not a readable parquet file; it may be cut short (${messageOf(error)}).`)
  }
  const file = await asyncBufferFromFile(path).catch(refuse)
  const metadata = await parquetMetadataAsync(file).catch(refuse)
  const rowCount = Number(metadata.num_rows)
  checkCount(path, rowCount)
  const present = parquetSchema(metadata).children.map(({ element }) => element.name)
  return {
    columns: present,
    rowCount,
    async *rows(wanted) {
      const columns = wanted.filter((column) => present.includes(column))
      let rowStart = 0
      for (const group of metadata.row_groups) {
        const rowEnd = rowStart + Number(group.num_rows)
        const options = { file, metadata, columns, rowStart, rowEnd, compressors, utf8: false }
        for (const [index, value] of (await parquetReadObjects(options).catch(refuse)).entries()) {
          yield { value, where: `${path}, row ${rowStart + index + 1}` }
        }
        rowStart = rowEnd
      }
    },
  }
}
