import { areaOf, holdsPixel, type Region, regionWith, unionOf, without } from './region.ts'

interface Span {
  start: number
  end: number
  /** Another of its island, by which the island's first is found. */
  joined?: Span
}

function firstOf(span: Span): Span {
  let first = span
  while (first.joined) first = first.joined
  if (first !== span) span.joined = first
  return first
}

/** The parts of a region that touch each other by a side. */
function islandsOf(region: Region): Region[] {
  const { edges, height } = region
  const spans: Span[] = []
  for (let at = 0; at < edges.length; at += 2)
    for (let start = edges[at] as number; start < (edges[at + 1] as number); start += height - (start % height))
      spans.push({ start, end: Math.min(edges[at + 1] as number, start - (start % height) + height) })
  let behind = 0
  for (const span of spans) {
    while ((spans[behind] as Span).end <= span.start - height) behind++
    for (let at = behind; (spans[at] as Span).start < span.end - height; at++) {
      const [own, left] = [firstOf(span), firstOf(spans[at] as Span)]
      if (own !== left) own.joined = left
    }
  }
  return [...Map.groupBy(spans, firstOf).values()].map((island) =>
    regionWith(
      island.flatMap(({ start, end }) => [start, end]),
      region,
    ),
  )
}

/** Without islands and holes of fewer pixels than `smallest`, unless one of the points lies in them. */
export function withoutSpecks(region: Region, smallest: number, points: readonly { x: number; y: number }[]): Region {
  const isSpeck = (island: Region): boolean =>
    areaOf(island) < smallest && !points.some(({ x, y }) => holdsPixel(island, x, y))
  const cleaned = (some: Region): Region => without(some, unionOf(islandsOf(some).filter(isSpeck), some))
  const outside = (some: Region): Region => without(regionWith([0], some), some)
  return outside(cleaned(outside(cleaned(region))))
}
