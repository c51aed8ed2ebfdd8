import { existsSync, readFileSync, rmSync } from 'node:fs'
import { z } from 'zod'
import type { CudaProvider } from '../../contract/models.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { inDataChild } from '../datasets/data-child.ts'
import type { Services } from '../services.ts'
import { type CudaSource, cudaFolder, cudaSource } from '../weights/cuda.ts'
import { download, sizeOf } from '../weights/download.ts'
import { withLock } from '../weights/lock.ts'
import { createFolder } from '../weights/weights.ts'

export const CUDA_DOWNLOAD = 'the CUDA provider'
/** Roughly: the feed gives no size ahead. */
const PACKAGE_BYTES = 240e6

const indexSchema = z.object({ resources: z.array(z.object({ '@id': z.string(), '@type': z.unknown() })) })

export function cudaStatus({ weights }: Services): CudaProvider {
  const folder = cudaFolder(weights.folder)
  const received = sizeOf(`${folder}.nupkg`)
  const total = Math.max(received, PACKAGE_BYTES)
  return { id: CUDA_DOWNLOAD, received, total, isOffered: cudaSource() !== null, isInstalled: existsSync(folder) }
}

async function packageUrl(
  { index, name, version }: CudaSource,
  scratch: string,
  signal?: AbortSignal,
): Promise<string> {
  rmSync(scratch, { force: true })
  await download({ url: index, headers: {} }, scratch, () => {}, signal)
  const text = readFileSync(scratch, 'utf8')
  rmSync(scratch)
  const resources = text.trimStart().startsWith('{') ? indexSchema.safeParse(JSON.parse(text)).data?.resources : []
  const base = resources?.find((resource) => resource['@type'] === 'PackageBaseAddress/3.0.0')?.['@id']
  if (!base) throw new Error(`${index} is not a NuGet service index.`)
  return `${base.replace(/\/$/, '')}/${`${name}/${version}/${name}.${version}.nupkg`.toLowerCase()}`
}

/** Fetches ONNX Runtime's CUDA and TensorRT providers, and returns their folder. A stopped download resumes. */
export async function installCuda(services: Services, onBytes: () => void, signal?: AbortSignal): Promise<string> {
  const source = cudaSource()
  if (!source) throw new InputError('ONNX Runtime has a CUDA provider for Linux x64 only. Windows uses DirectML.')
  const folder = cudaFolder(services.weights.folder)
  const archive = `${folder}.nupkg`
  const install = async (): Promise<void> => {
    if (existsSync(folder)) return
    const url = await packageUrl(source, `${folder}.index`, signal)
    await download({ url, headers: {} }, archive, onBytes, signal)
    await inDataChild('unpackCuda', { archive, paths: source.paths, folder }, undefined, signal)
      .catch((error) => Promise.reject(new Error(`${url} could not be unpacked: ${messageOf(error)}. Try again.`)))
      .finally(() => rmSync(archive))
    // The next call starts a worker that finds them.
    services.vision.stop()
  }
  createFolder(services.weights.folder)
  await withLock(`${folder}.lock`, install, onBytes, signal)
  return folder
}
