import { IMAGE_FILE } from '../../core/image-files.ts'

export function lastPart(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
}

/** Of `COCO_train2014_000000580957.jpg`, and of `000000580957.jpg`. */
export function cocoIdOf(name: string): number | null {
  const digits = /^(?:COCO_[a-z]+\d{4}_)?(\d{12})(?:\.[a-z]+)?$/i.exec(lastPart(name))?.[1]
  return digits ? Number(digits) : null
}

/** What a log and a dataset agree on, though their folders and endings may differ. */
export function imageIdentity(name: string): string {
  const file = lastPart(realImageName(name))
  return String(cocoIdOf(file) ?? file.normalize().toLowerCase().replace(IMAGE_FILE, ''))
}

/** RefCOCO files add a suffix to an image's name for each ref, or leave its extension out. */
export function realImageName(written: string): string {
  const [, stem, extension = '.jpg'] =
    /^((?:COCO_[a-z]+\d{4}_)?\d{12})(?:_\d+)?(\.[a-z]+)?$/i.exec(lastPart(written)) ?? []
  return stem ? stem + extension : written
}

/** Equal for the 2014 and 2017 names of one COCO image. Elsewhere a number is no identity: `a/1.jpg` is not `b/1.jpg`. */
export function imageKey(name: string): string {
  return /^(?:COCO_[a-z]+\d{4}_)?(\d{12})\.jpg$/.exec(name)?.[1] ?? name.normalize()
}
