import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import type { CudaProvider } from '../../../contract/models.ts'

const load = createRequire(import.meta.url)

/** Where onnxruntime-node's own install script would get the provider. */
export interface CudaSource {
  /** A NuGet service index. */
  index: string
  name: string
  version: string
  /** Each library's path in the package. */
  paths: string[]
}

interface InstallMetadata {
  requirements: Record<string, string[] | undefined>
  manifests: Record<string, Record<string, { package: string; path: string }> | undefined>
  packages: Record<string, { name: string; versions: { feed: string; version: string }[] } | undefined>
  feeds: Record<string, { index: string } | undefined>
}

/** Null on a platform for which the runtime has no CUDA provider. */
export function cudaSource(): CudaSource | null {
  const { requirements, manifests, packages, feeds }: InstallMetadata = load(
    'onnxruntime-node/script/install-metadata.js',
  )
  const platform = `${process.platform}/${process.arch}`
  const files = Object.values(manifests[`${platform}:${requirements[platform]?.[0]}`] ?? {})
  const { name, versions: [release] = [] } = packages[files[0]?.package ?? ''] ?? {}
  const index = process.env.GROUNDSCOPE_NUGET_INDEX || feeds[release?.feed ?? '']?.index
  return name && release && index
    ? { index, name, version: release.version, paths: files.map(({ path }) => path) }
    : null
}

/** The runtime's own library, which looks for providers beside itself. */
export function runtimeLibrary(): string {
  return load.resolve('onnxruntime-node/bin/napi-v6/linux/x64/libonnxruntime.so.1')
}

/** Beside the weights, since an installed app cannot be written to. It appears only when it is complete. */
export function cudaFolder(modelsFolder: string): string {
  return join(modelsFolder, `onnxruntime-cuda-${load('onnxruntime-node/package.json').version}`)
}

/** Makes a worker load the copy of the runtime that has the provider beside it. */
export function cudaEnvironment(modelsFolder: string): NodeJS.ProcessEnv {
  const folder = cudaFolder(modelsFolder)
  if (!existsSync(folder)) return {}
  return { LD_LIBRARY_PATH: [folder, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter) }
}

export const CUDA_DOWNLOAD = 'the CUDA provider'
/** Roughly: the feed gives no size ahead. */
export const CUDA_PACKAGE_BYTES = 240e6

export function cudaStatus(modelsFolder: string): CudaProvider {
  const isInstalled = existsSync(cudaFolder(modelsFolder))
  return { id: CUDA_DOWNLOAD, bytes: CUDA_PACKAGE_BYTES, isOffered: cudaSource() !== null, isInstalled }
}
