import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'

/** The runtime says only that a library failed to load. This says which. */
export function whyUnloadable(provider: 'cuda' | 'tensorrt'): string {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] }
  const runtime = sharedObjects.find((path) => path.includes('libonnxruntime.so')) ?? ''
  const library = join(dirname(runtime), `libonnxruntime_providers_${provider}.so`)
  if (!existsSync(library)) return "ONNX Runtime's CUDA provider is not installed"
  const missing = spawnSync('ldd', [library], { encoding: 'utf8' }).stdout?.match(/\S+(?= => not found)/g)
  return missing ? `the system lacks ${missing.join(', ')}` : `${library} does not load`
}
