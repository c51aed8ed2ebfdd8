import type { DatasetPreview } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { countWarnings } from '../../core/scoring/official-splits.ts'
import type { Database } from '../store/database.ts'
import { workspaceOf } from '../store/database.ts'
import { checkImages } from './check-images.ts'
import { EmbeddedImages } from './embedded-images.ts'
import { chosenFolder, foldersBeside, isFile } from './find-images.ts'
import { labelWarnings, splitWarnings } from './label-warnings.ts'
import { listImages } from './list-images.ts'
import { placeBoxes } from './place-boxes.ts'
import type { DatasetSource } from './read-dataset.ts'
import { readDataset } from './read-dataset.ts'
import { settleIds } from './settle-ids.ts'
import { thumbnailOf } from './thumbnail.ts'

const SHOWN = 6

/** Everything that an import would do, short of saving. Of a large file it reads the start. */
export async function previewDataset(db: Database, source: DatasetSource, report: OnProgress): Promise<DatasetPreview> {
  const chosen = source.images ? chosenFolder(source.images) : null
  const embedded = new EmbeddedImages(workspaceOf(db), SHOWN)
  try {
    const read = await readDataset(source, { report, keepImage: embedded.keep }, true)
    const listed = listImages(read.samples, [])
    const samples = settleIds(read.samples, [])
    const packed = listed.filter(({ path }) => path && !isFile(path))
    const onDisk = listed.filter(({ path }) => !path || isFile(path))
    const { images, warnings } = await checkImages(onDisk, { chosen, fallbacks: foldersBeside(read.folders) }, report)
    const unpacked = new Set(images.map(({ name }) => name))
    const placeable = samples.filter(({ image }) => unpacked.has(image))
    placeBoxes(placeable, images)
    const splits = [...Map.groupBy(samples, ({ split }) => split)].flatMap(([name, members]) =>
      name === null ? [] : [{ name, samples: members.length }],
    )
    const byImage = Map.groupBy(samples, ({ image }) => image)
    const shown = images.toSorted((a, b) => Number(!a.path) - Number(!b.path)).slice(0, SHOWN)
    return {
      formats: read.formats,
      rule: read.rule ?? 'iou',
      isPartial: read.isPartial,
      samples: samples.length,
      images: images.length + packed.length,
      missingImages: images.filter(({ path }) => !path).length,
      splits,
      warnings: [
        ...read.warnings,
        ...labelWarnings(placeable, images),
        ...splitWarnings(splits.map(({ name }) => name)),
        ...countWarnings(read.isPartial ? [] : splits),
        ...warnings,
      ],
      examples: await Promise.all(
        shown.map(async ({ name, path, width, height }) => ({
          image: name,
          expression: byImage.get(name)?.[0]?.expression ?? '',
          truth: byImage.get(name)?.[0]?.truth ?? null,
          size: width && height ? { width, height } : null,
          jpegBase64: await thumbnailOf(path),
        })),
      ),
    }
  } finally {
    embedded.discard()
  }
}
