import { imageKey } from '../../datasets/image-names.ts'
import type { ReadSample } from '../../datasets/read-sample.ts'
import type { Database } from '../../store/database.ts'
import { datasetLike, listDatasets } from '../../store/datasets.ts'
import { storedImages, storedSamples } from '../../store/imported-rows.ts'
import { type Header, namesInBundle } from './format.ts'

/** Names such as IMG_0001.jpg prove nothing. Most images that both name must share an expression, and none differ in size. */
function isRelated(db: Database, dataset: string, samples: readonly ReadSample[]): boolean {
  const images = storedImages(db, dataset)
  const nameOf = namesInBundle(
    images.map(({ name }) => name),
    samples,
  )
  const keyOf = (image: string): string => imageKey(nameOf(image))
  const sizes = new Map(images.map((image) => [keyOf(image.name), image]))
  const said = new Set(storedSamples(db, dataset).map(({ image, expression }) => `${keyOf(image)}\0${expression}`))
  const named = [...Map.groupBy(samples, ({ image }) => keyOf(image))].filter(([key]) => sizes.has(key))
  const isResized = named.some(([key, [theirs]]) => {
    const own = sizes.get(key)
    return own?.width && theirs?.width && (own.width !== theirs.width || own.height !== theirs.height)
  })
  const alike = named.filter(([key, theirs]) => theirs.some(({ expression }) => said.has(`${key}\0${expression}`)))
  return !isResized && alike.length > named.length / 2
}

/** The name of the dataset that a file's samples belong in, which may be a new one. */
export function chooseDataset(db: Database, theirs: Header['dataset'], samples: readonly ReadSample[]): string {
  const same = datasetLike(db, theirs)
  if (same) return same.name
  const taken = new Set(listDatasets(db).map(({ name }) => name))
  for (let copy = 1; ; copy++) {
    const name = copy > 1 ? `${theirs.name}-${copy}` : theirs.name
    if (!taken.has(name) || isRelated(db, name, samples)) return name
  }
}
