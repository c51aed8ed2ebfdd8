import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { inDataChild, type OnProgress } from '../datasets/data-child.ts'
import type { ExportJob, WrittenExport } from './write-export.ts'

type Request = Omit<ExportJob, 'path'> & { onProgress?: OnProgress; signal?: AbortSignal | undefined }

/** A child writes the export to a temporary file, so that a failure never leaves half a file where it was wanted. */
export async function withExport<Value>(
  { onProgress, signal, ...job }: Request,
  use: (written: WrittenExport & { path: string }) => Promise<Value>,
): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'groundscope-export-'))
  const path = join(folder, 'export')
  try {
    return await use({ ...(await inDataChild('writeExport', { ...job, path }, onProgress, signal)), path })
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
