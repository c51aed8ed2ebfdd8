import { existsSync, readFileSync, rmSync } from 'node:fs'
import { z } from 'zod'
import type { OnProgress } from '../../../contract/jobs.ts'
import { InputError, messageOf } from '../../../core/errors.ts'
import { withLock } from '../../store/file-lock.ts'
import { CUDA_DOWNLOAD, CUDA_PACKAGE_BYTES, type CudaSource, cudaFolder, cudaSource } from './cuda.ts'
import { download, sizeOf } from './download.ts'
import { unpackCuda } from './unpack-cuda.ts'
import { createFolder, downloading } from './weights.ts'

const indexSchema = z.object({ resources: z.array(z.object({ '@id': z.string(), '@type': z.unknown() })) })

async function packageUrl({ index, name, version }: CudaSource, scratch: string): Promise<string> {
  rmSync(scratch, { force: true })
  await download({ url: index, headers: {} }, scratch, () => {})
  const text = readFileSync(scratch, 'utf8')
  rmSync(scratch)
  const resources = text.trimStart().startsWith('{') ? indexSchema.safeParse(JSON.parse(text)).data?.resources : []
  const base = resources?.find((resource) => resource['@type'] === 'PackageBaseAddress/3.0.0')?.['@id']
  if (!base) throw new Error(`${index} is not a NuGet service index.`)
  return `${base.replace(/\/$/, '')}/${`${name}/${version}/${name}.${version}.nupkg`.toLowerCase()}`
}

/** Fetches ONNX Runtime's CUDA and TensorRT providers, and returns their folder. A stopped download resumes. */
export async function installCuda(modelsFolder: string, report: OnProgress): Promise<string> {
  const source = cudaSource()
  if (!source) throw new InputError('ONNX Runtime has a CUDA provider for Linux x64 only. Windows uses DirectML.')
  const folder = cudaFolder(modelsFolder)
  const archive = `${folder}.nupkg`
  const onBytes = (): void =>
    report(downloading(CUDA_DOWNLOAD, sizeOf(archive), Math.max(sizeOf(archive), CUDA_PACKAGE_BYTES)))
  const install = async (): Promise<void> => {
    if (existsSync(folder)) return
    const url = await packageUrl(source, `${folder}.index`)
    await download({ url, headers: {} }, archive, onBytes)
    try {
      unpackCuda({ archive, paths: source.paths, folder })
    } catch (error) {
      throw new Error(`${url} could not be unpacked: ${messageOf(error)}. Try again.`)
    } finally {
      rmSync(archive)
    }
  }
  createFolder(modelsFolder)
  await withLock(`${folder}.lock`, install, onBytes)
  return folder
}
