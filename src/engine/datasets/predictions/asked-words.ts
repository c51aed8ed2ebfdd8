import type { LabelSet } from '../../../core/scoring/labels.ts'
import { plain } from './match-truth.ts'

/** The corrected words, if those are what a row answers. Its own expression decides, and else what the import was told. */
export function askedWords(
  stated: string | undefined,
  words: { source: string; corrected: string | undefined },
  labels: LabelSet | undefined,
): string | undefined {
  const { source, corrected } = words
  if (corrected === undefined || stated === source) return undefined
  if (stated !== undefined && plain(stated) === plain(corrected)) return corrected
  if (stated !== undefined && plain(stated) === plain(source)) return undefined
  return labels === 'corrected' ? corrected : undefined
}
