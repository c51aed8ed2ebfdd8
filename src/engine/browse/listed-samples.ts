import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import type { Database } from '../store/database.ts'
import { sampleIdOf } from '../store/samples.ts'
import type { SampleColumns } from './sample-columns.ts'

/** A text that is not one id is read as a list of them. An unknown id is refused, or a typo would shrink the list unseen. */
export function samplesWithIds(db: Database, datasetId: number, texts: readonly string[]): number[] {
  const idOf = (text: string): number | undefined => sampleIdOf(db, datasetId, text)
  const ids = texts.flatMap((text) =>
    idOf(text)
      ? [text]
      : text
          .split(',')
          .map((id) => id.trim())
          .filter(Boolean),
  )
  const unknown = ids.filter((id) => !idOf(id))
  if (unknown.length > 0) throw new InputError(`The dataset has no sample with the id ${examples(unknown)}.`)
  return ids.map(idOf) as number[]
}

/** For each row its place in the list, or -1. */
export function placesIn(samples: SampleColumns, sampleIds: readonly number[]): Int32Array {
  const places = new Int32Array(samples.ids.length).fill(-1)
  for (const [place, id] of sampleIds.entries()) places[samples.rowOf(id)] = place
  return places
}
