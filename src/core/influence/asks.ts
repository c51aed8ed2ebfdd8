import type { Box, Size } from '../geometry/box.ts'
import { wordsOf } from '../language/words.ts'

/** One question to a model about an image. */
export interface Ask {
  query: string
  /** This part of the image is painted grey. */
  cover?: Box | undefined
}

/** As they are written, between spaces. Signs that stand alone are no words. */
export function writtenWords(query: string): string[] {
  return query.split(/\s+/).filter((word) => wordsOf(word).length > 0)
}

/** The expression without each of its words in turn. A single word cannot be left out. */
export function withoutEachWord(query: string): Ask[] {
  const pieces = query.trim().split(/\s+/)
  if (writtenWords(query).length < 2) return []
  return pieces.flatMap((piece, at) => (wordsOf(piece).length > 0 ? { query: pieces.toSpliced(at, 1).join(' ') } : []))
}

/** About `count` parts that tile the image in whole pixels, row by row, each as near to a square as can be. */
export function partsOfImage({ width, height }: Size, count: number): Box[] {
  const within = (wanted: number, most: number): number => Math.max(1, Math.min(Math.round(wanted), count, most))
  const rows = within(Math.sqrt((count * height) / width), Math.floor(height))
  const columns = within(count / rows, Math.floor(width))
  const spans = (length: number, parts: number): [number, number][] =>
    Array.from({ length: parts }, (_, at) => [
      Math.round((at * length) / parts),
      Math.round(((at + 1) * length) / parts),
    ])
  return spans(height, rows).flatMap(([y1, y2]) => spans(width, columns).map(([x1, x2]) => ({ x1, y1, x2, y2 })))
}
