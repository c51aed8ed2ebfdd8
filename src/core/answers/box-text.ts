import { toXyxy } from '../geometry/box.ts'
import { boxAround } from '../geometry/outline.ts'
import { type BoxConvention, isForPoints, KOSMOS_CELLS, type Written } from './conventions.ts'

const NUMBER = String.raw`-?(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?`
const GAP = String.raw`[\s,;]{1,40}`
const enclosed = (count: number): string =>
  String.raw`[[(<{]\s{0,40}${Array(count).fill(`(${NUMBER})`).join(GAP)}[\s,]{0,40}[\])>}]`

/** With the part of the text that it takes. */
export type Found = Written & { start: number; end: number }
type Finder = (text: string) => Found[]

const endOf = (match: RegExpExecArray): number => match.index + match[0].length

function matching(pattern: string, read: (numbers: number[]) => Written = (numbers) => ({ numbers })): Finder {
  const expression = new RegExp(pattern, 'g')
  return (text) =>
    [...text.matchAll(expression)].map((match) => ({
      ...read(match.slice(1).map(Number)),
      start: match.index,
      end: endOf(match),
    }))
}

const bare = (count: number): string =>
  String.raw`(?<![\w.]|\d${GAP})${Array(count).fill(`(${NUMBER})`).join(GAP)}(?!\w|\.\d|${GAP}-?\d)`

const ROLES: Record<string, string> = { left: 'x1', top: 'y1', right: 'x2', bottom: 'y2', width: 'w', height: 'h' }
const NAMED = new RegExp(
  String.raw`\b([xy]_?(?:\d{1,2}|min|max)?|w|h|width|height|left|top|right|bottom)["'*]{0,2}\s?[:=]\s?["']?(${NUMBER})`,
  'gi',
)

/** Coordinates under their own names, in any order. */
const namedCorners: Finder = (text) => {
  const found: Found[] = []
  let seen = new Map<string, number>()
  let start = 0
  for (const match of text.matchAll(NAMED)) {
    const [, written = '', value] = match
    if (seen.size === 0) start = match.index
    const name = written.toLowerCase().replace('_', '').replace('min', '1').replace('max', '2')
    const role = ROLES[name] ?? name
    // A plain x is the first corner's, and when it comes again the second's.
    const key = role === 'x' || role === 'y' ? `${role}${seen.has(`${role}1`) ? 2 : 1}` : role
    seen.set(key, Number(value))
    const sets = { xyxy: ['x1 y1 x2 y2', 'x0 y0 x1 y1'], xywh: ['x1 y1 w h', 'x0 y0 w h'] }
    for (const order of ['xyxy', 'xywh'] as const) {
      const names = sets[order].map((set) => set.split(' ')).find((set) => set.every((one) => seen.has(one)))
      if (!names) continue
      found.push({ numbers: names.map((one) => seen.get(one) as number), order, start, end: endOf(match) })
      seen = new Map()
    }
  }
  // The image's own width and height may stand before a box's corners.
  const byCorners = found.filter(({ order }) => order === 'xyxy')
  return byCorners.length > 0 ? byCorners : found
}

const CORNER = new RegExp(String.raw`(top|upper|bottom|lower)[\s_-]?(left|right)[^\d]{0,80}?${enclosed(2)}`, 'gi')

/** Such as "Top-left corner: about (13, 90)", until all four edges are known. */
const cornersInProse: Finder = (text) => {
  const found: Found[] = []
  let edges: number[] = []
  let start = 0
  for (const match of text.matchAll(CORNER)) {
    const [, level = '', side = '', x, y] = match
    if (edges.length === 0) start = match.index
    edges[/left/i.test(side) ? 0 : 2] = Number(x)
    edges[/top|upper/i.test(level) ? 1 : 3] = Number(y)
    if (edges.filter(Number.isFinite).length < 4) continue
    // A text that lists all four corners gives the same box twice.
    if (found.at(-1)?.numbers.join() !== edges.join())
      found.push({ numbers: edges, order: 'xyxy', start, end: endOf(match) })
    edges = []
  }
  return found
}

const pairs = matching(enclosed(2))
const twoPairs: Finder = (text) => {
  const [first, second, third] = pairs(text)
  return first && second && !third
    ? [{ ...first, numbers: [...first.numbers, ...second.numbers], end: second.end }]
    : []
}

const cellOf = (index: number): number[] => [index % KOSMOS_CELLS, Math.floor(index / KOSMOS_CELLS)]
const patchIndices = matching(String.raw`<patch_index_(\d{1,4})>\s?<patch_index_(\d{1,4})>`, (indices) => ({
  numbers: indices.flatMap(cellOf),
}))

const numbersIn = (text: string): number[] => (text.match(new RegExp(NUMBER, 'g')) ?? []).map(Number)

/** In brackets of their own, or several in one pair and parted by semicolons, as CogVLM and Shikra write them. */
function bracketed(count: number): Finder {
  const group = Array(count).fill(NUMBER).join(String.raw`[\s,]{1,40}`)
  const several = new RegExp(
    String.raw`[[(<{]\s{0,40}${group}(?:\s{0,40};\s{0,40}${group}){1,999}[\s;]{0,40}[\])>}]`,
    'g',
  )
  const alone = matching(enclosed(count))
  return (text) => {
    if (!text.includes(';')) return alone(text)
    const parted = [...text.matchAll(several)].flatMap((list) =>
      [...list[0].matchAll(new RegExp(group, 'g'))].map((one) => ({
        numbers: numbersIn(one[0]),
        start: list.index + one.index,
        end: list.index + endOf(one),
      })),
    )
    return [...alone(text), ...parted].sort((a, b) => a.start - b.start)
  }
}

function outlineOf(match: RegExpExecArray, outline: number[][]): Found[] {
  const box = boxAround(outline)
  return box ? [{ numbers: toXyxy(box), outline, start: match.index, end: endOf(match) }] : []
}

const LOCATIONS = /(<poly>)?(?:<loc_\d{1,4}>\s?|<sep>){6,}/g

/** Florence-2 writes an outline as it does a row of boxes. Without a tag, it is one whose numbers make no boxes. */
const locationOutlines: Finder = (text) =>
  [...text.matchAll(LOCATIONS)].flatMap((match) => {
    const parts = match[0].split('<sep>').map(numbersIn)
    const all = parts.flat()
    const makesBoxes = all.length % 4 === 0 && all.every((value, at) => at % 4 < 2 || value >= (all[at - 2] as number))
    if (!match[1] && parts.length === 1 && makesBoxes) return []
    // A reply that was cut off may end on half a corner.
    const polygons = parts.map((part) => part.slice(0, part.length & ~1)).filter(({ length }) => length >= 6)
    return outlineOf(match, polygons)
  })

const NAMED_OUTLINE = /\b(?:polygon|outline|contour|segmentation)\w{0,8}["']?\s?[:=]?\s?([[(][\d\s.,[\]()-]{11,})/gi

const namedOutlines: Finder = (text) =>
  [...text.matchAll(NAMED_OUTLINE)].flatMap((match) => {
    const numbers = numbersIn(match[1] as string)
    const isOutline = numbers.length >= 6 && numbers.length % 2 === 0 && quads(text).length === 0
    return isOutline ? outlineOf(match, [numbers]) : []
  })

const quads = bracketed(4)

/** From the plainest to the loosest, so that a number in the prose never joins a box in brackets. */
const BOX_FINDERS: Finder[] = [
  quads,
  locationOutlines,
  namedOutlines,
  cornersInProse,
  matching([enclosed(2), enclosed(2)].join(String.raw`[\s,;-]{0,40}(?:to |and )?`)),
  matching(Array(4).fill(`<(?:loc_?)?(${NUMBER})>`).join(String.raw`\s?`)),
  namedCorners,
  twoPairs,
  matching(bare(4)),
]

const namedPoints = matching(
  String.raw`\bx\d{0,2}["']?\s?[:=]\s?["']?(${NUMBER})["']?${GAP}["']?y\d{0,2}["']?\s?[:=]\s?["']?(${NUMBER})`,
  (numbers) => ({ numbers, order: 'xy' }),
)
/** Molmo 2 writes an image's number, and then for each point its number, x and y. */
const numberedPoints: Finder = (text) =>
  [...text.matchAll(/<points?\b[^<>]{0,200}?\bcoords="([\d\s.,;:]+)"/g)].flatMap((match) =>
    (match[1] as string).split(/[\t;:,]/).flatMap((image) => {
      const numbers = numbersIn(image).slice(1)
      return Array.from({ length: Math.floor(numbers.length / 3) }, (_, at) => ({
        numbers: numbers.slice(3 * at + 1, 3 * at + 3),
        order: 'xy' as const,
        start: match.index,
        end: endOf(match),
      }))
    }),
  )
const locationPoints = matching(Array(2).fill(`<loc_?(${NUMBER})>`).join(String.raw`\s?`))
const POINT_FINDERS: Finder[] = [numberedPoints, namedPoints, bracketed(2), locationPoints, matching(bare(2))]

const PATCH_FINDERS: Finder[] = [patchIndices]

const EMPTY_LIST = /\[\s{0,40}\]/

/** Conventions with the same finders find the same numbers in a text. */
export function findersOf(convention: BoxConvention): readonly Finder[] {
  return convention === 'kosmos-2' ? PATCH_FINDERS : isForPoints(convention) ? POINT_FINDERS : BOX_FINDERS
}

/** In the order written: empty for an empty list, and null where nothing can be read. */
export function writtenIn(text: string, convention: BoxConvention): Found[] | null {
  for (const find of findersOf(convention)) {
    const found = find(text)
    if (found.length > 0) return found
  }
  return EMPTY_LIST.test(text) ? [] : null
}
