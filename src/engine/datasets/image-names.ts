export function lastPart(name: string): string {
  return name.slice(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1)
}

/** Of `COCO_train2014_000000580957.jpg`, of `000000580957.jpg`, and of either with a ref's suffix or no extension. */
export function cocoIdOf(name: string): number | null {
  const digits = /^(?:COCO_[a-z]+\d{4}_)?(\d{12})(?:_\d+)?(?:\.[a-z]+)?$/i.exec(lastPart(name))?.[1]
  return digits ? Number(digits) : null
}

/** RefCOCO files add a suffix to a picture's name for each ref, or leave its extension out. */
export function realImageName(written: string): string {
  const [, stem, extension = '.jpg'] =
    /^((?:COCO_[a-z]+\d{4}_)?\d{12})(?:_\d+)?(\.[a-z]+)?$/i.exec(lastPart(written)) ?? []
  return stem ? stem + extension : written
}

/** Equal for the 2014 and 2017 names of one COCO picture. */
export function imageKey(name: string): string {
  return String(cocoIdOf(name) ?? name.normalize())
}
