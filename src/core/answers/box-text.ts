import type { Box, Size } from '../geometry/box.ts'
import { type BoxConvention, boxFromNumbers, isForPoints, KOSMOS_CELLS, type Written } from './conventions.ts'

const NUMBER = String.raw`-?(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})(?:e-?\d{1,2})?`
const GAP = String.raw`[\s,;]{1,40}`
const enclosed = (count: number): string =>
  String.raw`[[(<{]\s{0,40}${Array(count).fill(`(${NUMBER})`).join(GAP)}[\s,]{0,40}[\])>}]`

type Finder = (text: string) => Written[]

function matching(pattern: string, read: (numbers: number[]) => Written = (numbers) => ({ numbers })): Finder {
  const expression = new RegExp(pattern, 'g')
  return (text) => [...text.matchAll(expression)].map((match) => read(match.slice(1).map(Number)))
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
  const found: Written[] = []
  let seen = new Map<string, number>()
  for (const [, written = '', value] of text.matchAll(NAMED)) {
    const name = written.toLowerCase().replace('_', '').replace('min', '1').replace('max', '2')
    const role = ROLES[name] ?? name
    // A plain x is the first corner's, and when it comes again the second's.
    const key = role === 'x' || role === 'y' ? `${role}${seen.has(`${role}1`) ? 2 : 1}` : role
    seen.set(key, Number(value))
    const sets = { xyxy: ['x1 y1 x2 y2', 'x0 y0 x1 y1'], xywh: ['x1 y1 w h', 'x0 y0 w h'] }
    for (const order of ['xyxy', 'xywh'] as const) {
      const names = sets[order].map((set) => set.split(' ')).find((set) => set.every((one) => seen.has(one)))
      if (!names) continue
      found.push({ numbers: names.map((one) => seen.get(one) as number), order })
      seen = new Map()
    }
  }
  // The picture's own width and height may stand before a box's corners.
  const byCorners = found.filter(({ order }) => order === 'xyxy')
  return byCorners.length > 0 ? byCorners : found
}

const CORNER = new RegExp(String.raw`(top|upper|bottom|lower)[\s_-]?(left|right)[^\d]{0,80}?${enclosed(2)}`, 'gi')

/** Such as "Top-left corner: about (13, 90)", until all four edges are known. */
const cornersInProse: Finder = (text) => {
  const found: Written[] = []
  let edges: number[] = []
  for (const [, level = '', side = '', x, y] of text.matchAll(CORNER)) {
    edges[/left/i.test(side) ? 0 : 2] = Number(x)
    edges[/top|upper/i.test(level) ? 1 : 3] = Number(y)
    if (edges.filter(Number.isFinite).length < 4) continue
    // A text that lists all four corners gives the same box twice.
    if (found.at(-1)?.numbers.join() !== edges.join()) found.push({ numbers: edges, order: 'xyxy' })
    edges = []
  }
  return found
}

const pairs = matching(enclosed(2))
const twoPairs: Finder = (text) => {
  const found = pairs(text)
  return found.length === 2 ? [{ numbers: found.flatMap(({ numbers }) => numbers) }] : []
}

const cellOf = (index: number): number[] => [index % KOSMOS_CELLS, Math.floor(index / KOSMOS_CELLS)]
const patchIndices = matching(String.raw`<patch_index_(\d{1,4})>\s?<patch_index_(\d{1,4})>`, (indices) => ({
  numbers: indices.flatMap(cellOf),
}))

/** From the plainest to the loosest, so that a number in the prose never joins a box in brackets. */
const BOX_FINDERS: Finder[] = [
  matching(enclosed(4)),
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
const POINT_FINDERS: Finder[] = [namedPoints, pairs, matching(bare(2))]

const EMPTY_LIST = /\[\s{0,40}\]/

/**
 * What a reply answers, in the order written: empty for an empty list, and null where nothing can be read. Its thinking
 * counts only when its answer holds nothing.
 */
export function writtenIn(text: string, convention: BoxConvention): Written[] | null {
  const finders = convention === 'kosmos-2' ? [patchIndices] : isForPoints(convention) ? POINT_FINDERS : BOX_FINDERS
  const answerAt = Math.max(0, text.lastIndexOf('</think>'), text.lastIndexOf('<answer>'))
  for (const part of new Set([text.slice(answerAt), text])) {
    for (const find of finders) {
      const found = find(part)
      if (found.length > 0) return found
    }
    if (EMPTY_LIST.test(part)) return []
  }
  return null
}

/** The last box of the text, since a model that corrects itself does so at the end. */
export function boxFromText(text: string, convention: BoxConvention, image: Size): Box | null {
  const written = writtenIn(text, convention)?.at(-1)
  return written ? boxFromNumbers(written, convention, { image }) : null
}
