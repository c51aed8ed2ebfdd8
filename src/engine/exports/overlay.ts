import { writeFile } from 'node:fs/promises'
import type { Trace } from '../../core/agent/trace.ts'
import { InputError, messageOf } from '../../core/errors.ts'
import { inDataChild } from '../datasets/data-child.ts'

/** Saves the picture as a PNG with the trace's boxes and masks on it. */
export async function saveOverlay({ path, trace, out }: { path: string; trace: Trace; out: string }): Promise<void> {
  if (out === path) throw new InputError(`The overlay would replace the picture ${path}. Choose another file.`)
  const marks = { truth: [], prediction: trace.prediction, masks: trace.masks ?? [] }
  await writeFile(out, await inDataChild('drawOverlay', { path, marks })).catch((error) => {
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}`)
  })
}
