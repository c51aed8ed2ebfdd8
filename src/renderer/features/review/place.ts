import { filterToText, type SampleFilter } from '../../../contract/filter.ts'

const keyOf = (filter: SampleFilter): string => `place?${filterToText(filter)}`

/** The sample last opened in a view, so that its grid comes back there. */
export function rememberPlace(filter: SampleFilter, sampleId: number): void {
  sessionStorage.setItem(keyOf(filter), String(sampleId))
}

export function takePlace(filter: SampleFilter): number | null {
  const sampleId = Number(sessionStorage.getItem(keyOf(filter)))
  sessionStorage.removeItem(keyOf(filter))
  return sampleId || null
}
