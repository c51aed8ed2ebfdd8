import { imageKey } from '../../datasets/image-names.ts'
import type { ReadSample } from '../../datasets/read-sample.ts'
import { type StoredSample, settleIds } from '../../datasets/settle-ids.ts'
import { namesInBundle } from './format.ts'

export interface Placement {
  /** The id that each of the file's samples has in the dataset. */
  ids: string[]
  /** Those that the dataset lacks. */
  added: ReadSample[]
  /** How many of the others have another ground-truth box here. */
  relabelled: number
}

/** Finds a colleague's samples in a dataset: by id where the sample is the same, else by content. None is changed. */
export function placeSamples(samples: ReadSample[], stored: StoredSample[]): Placement {
  const nameOf = namesInBundle(
    stored.map(({ image }) => image),
    samples,
  )
  const portable = stored.map((sample) => ({ ...sample, image: nameOf(sample.image) }))
  const byId = new Map(portable.map((sample) => [sample.id, sample]))
  const claims = samples.map((sample) => {
    const here = byId.get(sample.id)
    const isSame = here?.expression === sample.expression && imageKey(here.image) === imageKey(sample.image)
    return { ...sample, idIsDerived: !isSame }
  })
  const settled = settleIds(claims, portable)
  return {
    ids: settled.map(({ id }) => id),
    added: settled.filter(({ id }) => !byId.has(id)).map((sample) => ({ ...sample, idIsDerived: false })),
    relabelled: settled.filter(({ id, truth }) => {
      const here = byId.get(id)?.truth
      return here && truth && here !== JSON.stringify(truth)
    }).length,
  }
}
