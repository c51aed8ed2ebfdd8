import type { DatasetFormat } from '../../contract/data-formats.ts'
import type { ImportedDataset } from '../../contract/datasets.ts'
import { inDataChild, type OnProgress } from './data-child.ts'

export interface DatasetSource {
  paths: string[]
  /** A folder to search for the pictures. */
  images?: string | undefined
  /** Recognised from each file unless given. */
  format?: DatasetFormat | undefined
}

export interface DatasetImport extends DatasetSource {
  workspace: string
  name: string
  /** Takes only the first samples of each split. */
  limit?: number | undefined
}

/** Creates the dataset or updates it by sample id, all or nothing. */
export function importDataset(
  request: DatasetImport,
  onProgress?: OnProgress,
  signal?: AbortSignal,
): Promise<ImportedDataset> {
  return inDataChild('importDataset', request, onProgress, signal)
}
