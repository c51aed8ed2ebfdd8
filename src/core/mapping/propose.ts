import { writtenIn } from '../answers/box-text.ts'
import type { BoxConvention } from '../answers/conventions.ts'
import { LARGEST_FRACTION } from '../geometry/box.ts'
import { IMAGE_FILE } from '../image-files.ts'
import type { Field, FileKind, LayoutChoice, Mapping } from './mapping.ts'
import { isBranch, KEY, type Nested, pathsIn, unpacked, valueAtPath } from './paths.ts'

// A first guess at a mapping, from names and values. It is shown to the user, and never applied by itself.

interface Column {
  path: string
  /** The path in lower case, with a space around each word. */
  words: string
  values: unknown[]
}

/** What the dataset has, for telling which column names its samples. */
export interface KnownSamples {
  ids: ReadonlySet<string>
  expressions: ReadonlySet<string>
}

const ROWS_READ = 50
const MOSTLY = 0.7

const among = (words: string): RegExp => new RegExp(` (${words.replaceAll(' ', '|')}) `)
const NAMES = {
  truth: among(
    'gt gts truth ground groundtruth true target gold solution reference annotation anno label labels expected',
  ),
  answer: among(
    'pred preds predict predicted prediction predictions output outputs out answer response responses resp resps reply completion generated generation raw result guess click model assistant content hypothesis detection detections dets detected',
  ),
  expression: among(
    'expression expr phrase sent sents sentence caption instruction query referring refexp description desc',
  ),
  wording: among('question prompt text ref task utterance command input problem request words label name'),
  image: among('(image|img|file|photo)(s|id|name|path|url)? pic picture screenshot screen frame'),
  id: among('id uid uuid key index idx'),
  other: among('request batch image img ann category model run file'),
  box: among('box boxes bbox bboxes rect region bounds coords coordinates'),
  point: among('point click xy coord coordinate coords coordinates position pos tap center centre'),
  size: among('size shape wh hw resolution dims dimensions'),
  copy: among('input resized crop'),
  outline: among('segmentation mask polygon polygons outline rle'),
  gui: among('screenshot click ui gui'),
}

const isText = (value: unknown): value is string => typeof value === 'string'
const numberOf = (value: unknown): number =>
  typeof value === 'number' ? value : isText(value) && value.trim() ? Number(value.replace(',', '.')) : Number.NaN
const isNumber = (value: unknown): boolean => Number.isFinite(numberOf(value))
const mostly = ({ values }: Column, test: (value: unknown) => boolean, share = MOSTLY): boolean =>
  values.length > 0 && values.filter(test).length >= values.length * share
const variety = ({ values }: Column): number => new Set(values.map(String)).size / values.length

/** The numbers of a value that is nothing else, or the first such of a list. */
function numbersOf(written: unknown): number[] {
  const value = unpacked(written)
  if (isText(value))
    return /\p{L}/u.test(value.replace(/\de[-+]\d/g, ''))
      ? []
      : (value.match(/-?\d+(\.\d*)?(e[-+]\d+)?/g) ?? []).map(Number)
  if (!Array.isArray(value)) return []
  if (!Array.isArray(value[0])) return value.every(isNumber) ? value.map(numberOf) : []
  return numbersOf(value.length === 2 && value[0].length === 2 ? value.flat() : value[0])
}

const holds = (column: Column, count: number): boolean =>
  mostly(
    { ...column, values: column.values.filter((value) => !Array.isArray(value) || value.length > 0) },
    (value) => numbersOf(value).length === count && (count > 2 || !isNumber(value)),
  )

function columnOf(rows: readonly Nested[], path: string, name = path): Column {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase()
  return {
    path,
    words: ` ${words.replace(/[^\p{L}\p{N}]+/gu, ' ')} `,
    values: rows.map((row) => valueAtPath(row, path)).filter((value) => value != null && value !== ''),
  }
}

const CORNER_NAMES = Object.entries({
  xyxy: [
    'x0 y0 x1 y1',
    'x1 y1 x2 y2',
    'xmin ymin xmax ymax',
    'x_min y_min x_max y_max',
    'left top right bottom',
    'xtl ytl xbr ybr',
  ],
  xywh: ['x y w h', 'x y width height', 'left top width height', 'x1 y1 w h'],
  cxcywh: ['cx cy', 'xc yc', 'x_center y_center', 'center_x center_y', 'x_centre y_centre'].flatMap((centre) => [
    `${centre} w h`,
    `${centre} width height`,
  ]),
  point: ['x y'],
})

/** Numbers that stand in columns of their own, such as gt_xmin to gt_ymax, as one column. */
function joinedColumns(rows: readonly Nested[], paths: string[]): Column[] {
  const free = new Map(paths.map((path) => [path.toLowerCase(), path]))
  const named = CORNER_NAMES.flatMap(([order, sets]) =>
    sets.flatMap((set) => {
      const names = set.split(' ')
      return [...free.keys()].flatMap((path) => {
        // The name may stand twice, as x does in bbox_x.
        for (const { index, 0: first } of path.matchAll(new RegExp(`${names[0]}(?=[_.]|$)`, 'g'))) {
          const [before, after] = [path.slice(0, index), path.slice(index + first.length)]
          const keys = names.map((name) => before + name + after)
          if (!keys.every((key) => free.has(key))) continue
          const joined = keys.map((key) => free.get(key)).join()
          for (const key of keys) free.delete(key)
          return columnOf(rows, joined, `${before} ${after} ${order}`)
        }
        return []
      })
    }),
  )
  // In a table without a header, the last four of a stretch of numbers.
  const holdsNumber = (at: number): boolean => free.has(`${at}`) && mostly(columnOf(rows, `${at}`), isNumber)
  const starts = paths
    .map(Number)
    .filter((at) => [0, 1, 2, 3].every((step) => holdsNumber(at + step)) && !holdsNumber(at + 4))
  return [...named, ...starts.map((at) => columnOf(rows, [at, at + 1, at + 2, at + 3].join()))]
}

/** Corners grow from the first to the second, which sizes need not. */
function orderOf(column: Column): 'xyxy' | 'xywh' {
  const named = / (xyxy|xywh|cxcywh) /.exec(column.words)?.[1]
  if (named) return named === 'xyxy' ? named : 'xywh'
  const grows = (value: unknown): boolean => {
    const [a = 0, b = 0, c = 0, d = 0] = numbersOf(value)
    return c >= a && d >= b
  }
  return mostly(column, grows, 0.9) ? 'xyxy' : 'xywh'
}

/** Undefined for pixels in the order that a field's name can say. `side` is the longest of any image, where that is known. */
function conventionOf(column: Column | undefined, side = Number.POSITIVE_INFINITY): BoxConvention | undefined {
  if (!column) return undefined
  const order = holds(column, 2) ? 'xy' : column.words.includes(' cxcywh ') ? 'cxcywh' : orderOf(column)
  const largest = column.values.flatMap(numbersOf).reduce((a, b) => Math.max(a, b), 0)
  if (largest > 0 && largest <= LARGEST_FRACTION) return `0-1:${order}`
  if (largest > side * 1.1 && largest <= 1000) return `0-1000:${order}`
  return order === 'cxcywh' ? 'pixels:cxcywh' : undefined
}

const holdsSeveral = (written: unknown): boolean => {
  const value = unpacked(written)
  return Array.isArray(value) && value.length > 1 && Array.isArray(value[0]) && value[0].length === 4
}

export function proposeLayout(all: readonly Nested[], kind: FileKind, known?: KnownSamples): LayoutChoice {
  const rows = all.slice(0, ROWS_READ)
  const paths = pathsIn(rows)
  const joined = joinedColumns(rows, paths)
  const inJoined = new Set(joined.flatMap(({ path }) => path.split(',')))
  const free = new Set([...joined, ...paths.filter((path) => !inJoined.has(path)).map((path) => columnOf(rows, path))])
  const map: Mapping = {}

  /** Takes the column that scores highest above zero. */
  const take = (
    score: (column: Column, is: (name: keyof typeof NAMES) => number) => number | false,
  ): Column | undefined => {
    const [best] = [...free]
      .filter(({ values }) => values.length > 0)
      .map((column) => ({ column, points: score(column, (name) => Number(NAMES[name].test(column.words))) || 0 }))
      .filter(({ points }) => points > 0)
      .sort((a, b) => b.points - a.points)
    const taken = best?.column
    for (const column of free)
      if (column === taken || (taken && column.path.startsWith(`${taken.path}.`))) free.delete(column)
    return taken
  }
  const set = (field: Field, column: Column | undefined): void => {
    if (column) map[field] = column.path
  }
  const named = (pattern: RegExp, test: (value: unknown) => boolean): Column | undefined =>
    take(
      (column, is) =>
        pattern.test(column.words) && mostly(column, test) && 2 + is('image') - 2 * is('copy') - is('box'),
    )

  const isImage = (value: unknown): boolean =>
    value instanceof Uint8Array || (isText(value) && (IMAGE_FILE.test(value) || isPackedImage(value)))
  set(
    'image',
    take((column, is) =>
      mostly(column, isImage)
        ? 3 - is('outline') + is('image')
        : mostly(column, (value) => (isText(value) ? !/\s/.test(value) : Number.isInteger(value) && is('id') > 0)) &&
          is('image'),
    ),
  )

  const isPrediction = kind === 'predictions'
  const truth = take(
    (column, is) =>
      holds(column, 4) &&
      (isPrediction ? 2 * is('truth') - is('answer') : 2 + is('box') + is('truth') - is('answer') - is('copy')),
  )
  const boxed = isPrediction ? take((column, is) => holds(column, 4) && 2 * is('answer') - is('truth')) : undefined
  const point =
    isPrediction && !boxed
      ? take((column, is) => holds(column, 2) && is('point') + is('answer') - 2 * is('size') - 2 * is('truth'))
      : undefined
  const holdsAnswer = (value: unknown): boolean =>
    isText(value) &&
    Boolean((writtenIn(value, 'pixels:xyxy') ?? writtenIn(value, 'pixels:xy') ?? writtenIn(value, 'kosmos-2'))?.length)
  const text = isPrediction
    ? take(
        (column, is) =>
          mostly(column, holdsAnswer, 0.3) &&
          !(holds(column, 4) && !is('answer')) &&
          variety(column) + 2 * is('answer') - 2 * is('size'),
      )
    : undefined
  const boxInText = (): Column | undefined => {
    const boxOf = (value: unknown): unknown => isText(value) && writtenIn(value, 'pixels:xyxy')?.[0]?.numbers
    const found = take((column) => mostly(column, (value) => Boolean(boxOf(value))) && variety(column))
    // The list of turns that holds it is no list of expressions.
    for (const column of free) if (found?.path.startsWith(`${column.path}.`)) free.delete(column)
    return found && { ...found, values: found.values.map(boxOf) }
  }
  // A box with a neutral name is the truth in a log that has another answer.
  const neutral = (): Column | undefined => take((column, is) => holds(column, 4) && 1 + is('box') - is('copy'))
  const isAnswered = Boolean(boxed ?? point ?? text)
  // So is the first of two such boxes, and in a dataset a box that stands in a text.
  const [one, ...others] = [...free].filter((column) => holds(column, 4))
  const hasTwo = others.some(({ path }) => !path.startsWith(`${one?.path}.`))
  const trueBox = truth ?? (!isPrediction ? boxInText() : isAnswered || hasTwo ? neutral() : undefined)
  const answerBox = boxed ?? (isPrediction && !isAnswered ? neutral() : undefined)
  if (trueBox) set(`${isPrediction ? 'truth' : 'bbox'}_${orderOf(trueBox)}`, trueBox)
  // The reply and a field give the same answer, and the field is the harness's last word.
  if (answerBox) {
    // Several boxes for one target are a ranking.
    const isRanked = mostly(answerBox, holdsSeveral) && !(trueBox && mostly(trueBox, holdsSeveral, 0.1))
    map[`bbox_${orderOf(answerBox)}`] = isRanked ? `${answerBox.path}.0` : answerBox.path
  }
  set('point', point)
  set('text', text)
  set(
    'segmentation',
    take(
      (column, is) =>
        mostly(column, (value) => typeof unpacked(value) === 'object' && !(value instanceof Uint8Array)) &&
        !(isPrediction && is('truth')) &&
        is('outline'),
    ),
  )

  const isWords = (value: unknown): boolean => [value].flat().every((one) => isText(one) && /\p{L}/u.test(one))
  set(
    'expression',
    take((column, is) => {
      if (!mostly(column, isWords) || mostly(column, isImage)) return false
      const isKnown = mostly(column, (value) => known?.expressions.has(String(value)) ?? false, 0.5)
      const isPhrase = mostly(column, (value) => /\p{L}\s\p{L}/u.test(String(value)), 0.5)
      const points = 5 * Number(isKnown) + 3 * is('expression') + is('wording') + 1.5 * Number(isPhrase)
      return points > 0 && points + 2 * variety(column) - 2 * is('id') - is('answer') - 1
    }),
  )
  const isId = (value: unknown): boolean => isText(value) || Number.isInteger(value)
  set(
    'id',
    take((column, is) => {
      if (!mostly(column, isId, 1) || variety(column) < 1) return false
      const isNamed = is('id') > 0 || column.path === KEY
      if (known)
        return (
          mostly(column, (value) => known.ids.has(String(value)), 0.5) &&
          (isNamed ? 2 - is('other') : Number(!mostly(column, isNumber)))
        )
      return isNamed && 1 - is('other')
    }),
  )

  set('width', named(/ (width|w) $/, isNumber))
  set('height', named(/ (height|h) $/, isNumber))
  const size = map.width ? undefined : take((column, is) => holds(column, 2) && is('size') - is('copy'))
  if (size) Object.assign(map, sidesOf(size, rows, trueBox))
  const splitKeys = (): Column | undefined =>
    take(
      (column) =>
        column.path === KEY && mostly(column, (key) => /train|val|test/i.test(`${key}`)) && 1 - variety(column),
    )
  set('split', named(/ (split|subset) $/, isText) ?? splitKeys())
  set('category', named(/ (category|class|cls) (name )?$/, isText))
  if (isPrediction)
    set(
      'score',
      named(
        / (confidence|conf|score|probability|prob) $/,
        (value) => isNumber(value) && !Number.isInteger(numberOf(value)),
      ),
    )

  // A field would be read under its own name, so one that was passed over is ruled out.
  if (!map.id && rows.some(({ value }) => isBranch(value) && 'id' in value)) map.id = ''
  const sides = [map.width, map.height].flatMap((path) => (path ? columnOf(rows, path).values.map(numberOf) : []))
  const trueScale = conventionOf(trueBox, sides.length > 0 ? Math.max(...sides) : undefined)
  const isGui = point !== undefined || paths.some((path) => NAMES.gui.test(columnOf([], path).words))
  return {
    map,
    box: isPrediction ? conventionOf(answerBox ?? point) : trueScale,
    truthBox: isPrediction ? trueScale : undefined,
    rule: isGui && !known ? 'point' : undefined,
  }
}

/** Width comes first, unless the name or the boxes say otherwise. */
function sidesOf(size: Column, rows: readonly Nested[], truth: Column | undefined): Mapping {
  const overflows = (across: number): number =>
    rows.filter((row) => {
      const sides = numbersOf(valueAtPath(row, size.path))
      const [x = 0, y = 0, c = 0, d = 0] = truth ? numbersOf(valueAtPath(row, truth.path)) : []
      const [right, bottom] = truth && orderOf(truth) === 'xywh' ? [x + c, y + d] : [c, d]
      return right > (sides[across] ?? 0) + 1 || bottom > (sides[1 - across] ?? 0) + 1
    }).length
  const across = Number(/ (hw|shape) /.test(size.words) || overflows(1) < overflows(0))
  return { width: `${size.path}.${across}`, height: `${size.path}.${1 - across}` }
}

/** Base64 that starts as JPEG, PNG, WebP or GIF does, bare or in a data URL. */
export function isPackedImage(text: string): boolean {
  return text.length > 64 && /^(data:image\/[\w+.-]+;base64,|[/_]9j[/_]|iVBORw0K|UklGR|R0lGOD)/.test(text)
}
