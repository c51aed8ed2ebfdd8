import type { Progress } from '../../contract/datasets.ts'
import type { DataOperations } from '../children/data.ts'
import { Child } from '../process/child.ts'

export type OnProgress = (progress: Progress) => void

/** Each job has a process of its own, which gives its memory back and can be stopped without touching another job. */
export async function inDataChild<Name extends keyof DataOperations>(
  operation: Name,
  input: Parameters<DataOperations[Name]>[0],
  onProgress?: OnProgress,
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<DataOperations[Name]>>> {
  const child = new Child<DataOperations>('data')
  const stop = (): void => child.stop()
  signal?.throwIfAborted()
  signal?.addEventListener('abort', stop)
  try {
    return await child.call(operation, input, onProgress as Parameters<DataOperations[Name]>[1])
  } finally {
    signal?.removeEventListener('abort', stop)
    stop()
  }
}
