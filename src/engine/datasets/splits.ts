import { parse } from 'node:path'

/** RefCOCO's `val` has the family `refcoco` and the part `val`. */
export interface Split {
  family: string | null
  part: string
}

/** In order: a longer name comes before the one that it starts with. `unc` and `gref` are TransVG's names. */
const FAMILIES: [RegExp, string][] = [
  [/grefcoco/i, 'grefcoco'],
  [/refcocog[-_]google/i, 'refcocog-google'],
  [/refcoco[-_]google/i, 'refcoco-google'],
  [/refcocog|^gref_umd(_|$)/i, 'refcocog'],
  [/refcoco(\+|[-_]?plus|p(?![a-z]))|^unc\+(_|$)/i, 'refcoco+'],
  [/refcoco|^unc(_|$)/i, 'refcoco'],
  [/^gref(_|$)/i, 'refcocog-google'],
]
const PARTS: Record<string, string> = { validation: 'val', testa: 'testA', testb: 'testB' }

/** The family that the file's name gives, or else the nearest folder's. */
export function familyOf(path: string): string | null {
  for (const name of path.split(/[\\/]/).reverse()) {
    const found = FAMILIES.find(([pattern]) => pattern.test(name))
    if (found) return found[1]
  }
  return null
}

export function plainPart(written: string): string {
  return PARTS[written.toLowerCase()] ?? written
}

/** For the formats whose rows do not name their split. An unknown file is a split of its own name. */
export function splitOfFile(path: string): Split {
  const { name } = parse(path)
  const part = /(?<![a-z])(train|validation|val|test[ab]?)(?![a-z])/i.exec(name)?.[1]
  return part ? { family: familyOf(path), part: plainPart(part.toLowerCase()) } : { family: null, part: name }
}

export function splitName({ family, part }: Split): string {
  return family ? `${family}_${part}` : part
}

export function sampleId({ family, part }: Split, last: string | number): string {
  return family ? `${family}/${part}/${last}` : `${part}/${last}`
}
