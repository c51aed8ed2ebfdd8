import { inDataChild, type OnProgress } from './data-child.ts'

export interface DatasetSource {
  paths: string[]
  /** A folder to search for the pictures. */
  images?: string | undefined
  /** Recognised from each file unless given. */
  format?: string | undefined
}

export interface DatasetImport extends DatasetSource {
  workspace: string
  name: string
}

/** The first counts are those of the whole dataset after the import. */
export interface ImportedDataset {
  datasetId: number
  samples: number
  images: number
  missingImages: number
  added: number
  updated: number
  warnings: string[]
}

/** Creates the dataset or updates it by sample id, all or nothing. */
export function importDataset(
  request: DatasetImport,
  onProgress?: OnProgress,
  signal?: AbortSignal,
): Promise<ImportedDataset> {
  return inDataChild('importDataset', request, onProgress, signal)
}
