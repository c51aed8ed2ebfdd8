import type { Transform } from './transform.ts'

// A changed image is made whenever it is read, so it goes by its source's path followed by its transforms.

/** No path holds this, so code that takes an address for a file fails, and never reads the unchanged image. */
const SEPARATOR = '\0'

export function addressOf(source: string, transform: Transform | null): string {
  return transform ? source + SEPARATOR + JSON.stringify(transform) : source
}

export function partsOf(address: string): { file: string; transforms: Transform[] } {
  const [file = '', ...transforms] = address.split(SEPARATOR)
  return { file, transforms: transforms.map((transform) => JSON.parse(transform)) }
}
