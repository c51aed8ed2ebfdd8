import { basename } from 'node:path'
import type { Order, Written } from '../../../core/answers/conventions.ts'
import { type Fields, fieldName } from '../../../core/answers/fields.ts'
import { InputError } from '../../../core/errors.ts'
import { plural } from '../../../core/format.ts'
import { BOX_COLUMNS, entriesOf, type Field, type FileKind, type Mapping } from '../../../core/mapping/mapping.ts'
import { isBranch, partsOf, valueAtPath, whatIsThere } from '../../../core/mapping/paths.ts'
import type { Row } from '../files/rows.ts'
import type { ReadContext } from '../read-sample.ts'
import { type BoxRole, type Cell, numberIn, packedImageIn, textIn, writtenOf } from './values.ts'

/** The file is whole, but where its fields are is not known. `path` is the file, for a proposal to be made from. */
export class MappingError extends InputError {
  readonly path: string

  constructor(message: string, path: string) {
    super(message)
    this.path = path
  }
}

export function nothingAt(row: Row, field: string, path: string): string {
  return `${row.where} has nothing at "${path}"${field === path ? '' : `, the path given for ${field}`}. ${whatIsThere(row, path)}`
}

/** A field that holds a box or a point whole. Once one is mapped, the others are not looked for. */
const WHOLE_SHAPES: readonly Field[] = ['bbox_xyxy', 'bbox_xywh', 'bbox', 'point']
const COLUMNS: readonly Field[] = [...BOX_COLUMNS.xyxy, ...BOX_COLUMNS.xywh]
const [DEEPEST_METADATA, MOST_METADATA] = [5, 200]

interface GivenBoxes {
  cell: Cell
  written: Written[] | null
  order: Order | undefined
}

/** Reads the rows of one file through a mapping. */
export class MappedRows {
  readonly #file: string
  readonly #map: Mapping
  readonly #given: Mapping
  readonly #isOpen: boolean
  readonly #opensNested: boolean
  /** Paths that gave a field, and so are no metadata. */
  readonly #consumed = new Set<string>()
  /** The same, of fields that were read under their own names. */
  readonly #ownColumns = new Set<string>()
  /** Whether the columns x and y alone are a point. */
  readonly #acceptsPoints: boolean
  readonly #plainNames = new Map<string, string>()
  readonly #misses = new Map<Field, { first: string; count: number }>()
  readonly #found = new Set<Field>()
  /** Those that the user gave, within the row itself. */
  readonly #paths: string[]
  #others: { first: string; count: number } | undefined
  #last: { row: Row; plain: Fields } | undefined

  /** A named mapping lists all that it reads. Without one, a field that is not mapped keeps its own name. */
  constructor(file: string, kind: FileKind, given: Mapping, named?: Mapping) {
    const isReshaped = WHOLE_SHAPES.some((field) => given[field] !== undefined)
    const unused = isReshaped ? Object.fromEntries([...WHOLE_SHAPES, ...COLUMNS].map((field) => [field, ''])) : {}
    this.#file = file
    this.#given = given
    this.#acceptsPoints = kind === 'predictions'
    this.#map = { ...named, ...unused, ...Object.fromEntries(entriesOf(given)), rows: undefined }
    this.#isOpen = !named
    this.#paths = entriesOf(this.#map).flatMap(([, path]) => (path && !path.startsWith('@') && !named ? path : []))
    this.#opensNested = entriesOf(given).some(([field]) => field !== 'rows')
    for (const [, path] of entriesOf(this.#map))
      for (const part of path ? [path, ...partsOf(path)] : []) this.#consumed.add(fieldName(part))
  }

  isMapped(field: Field): boolean {
    return this.#map[field] !== undefined
  }

  /** Whether it is no row at all, but a line of settings or totals: it has none of the mapped paths, and names no sample. */
  passesOver(row: Row): boolean {
    const has = (path: string): boolean => valueAtPath(row, path) !== undefined
    if (this.#paths.length === 0 || this.#paths.some(has) || ['id', 'image', 'expression'].some(has)) return false
    this.#others ??= { first: row.where, count: 0 }
    this.#others.count++
    return true
  }

  /** Its value is undefined where the row does not have the field. */
  cell(row: Row, field: Field): Cell {
    const path = this.#map[field]
    if (path === undefined) {
      const value = this.#isOpen && !this.#consumed.has(field) ? this.#plain(row)[field] : undefined
      return { value, row, path: field }
    }
    const value = path ? valueAtPath(row, path) : undefined
    if (value !== undefined) this.#found.add(field)
    else if (this.#given[field]) {
      const miss = this.#misses.get(field) ?? { first: nothingAt(row, field, path), count: 0 }
      this.#misses.set(field, { ...miss, count: miss.count + 1 })
    }
    return { value, row, path: path || field }
  }

  required(row: Row, field: Field): Cell {
    const cell = this.cell(row, field)
    if (cell.value !== undefined) return cell
    const cause = `${row.where}: "${field}" is missing. ${whatIsThere(row, field)}`
    throw new InputError(this.#given[field] || cell.path !== field ? nothingAt(row, field, cell.path) : cause)
  }

  text(row: Row, field: Field): string | null {
    return textIn(this.cell(row, field))
  }

  /** The image's name, and its file where the row holds the image itself. */
  image(row: Row, keepImage: ReadContext['keepImage']): { image: string | null; file?: string } {
    const cell = this.cell(row, 'image')
    const isPacked = packedImageIn(cell)
    const bytes = isPacked ?? packedImageIn(this.cell(row, 'image_data'))
    const name =
      isBranch(cell.value) && 'path' in cell.value ? textIn(cell, cell.value.path) : isPacked ? null : textIn(cell)
    if (!bytes) return { image: name }
    const file = keepImage(bytes)
    // The name that comes with packed bytes is often one and the same for all of them.
    return { image: (!isPacked && name) || basename(file).slice(0, 16), file }
  }

  /**
   * The row's boxes, from whichever field holds them, each with the order that the field's name or its own keys give.
   * Undefined where the row has no such field.
   */
  boxes(row: Row, role: BoxRole, takesBbox: boolean): GivenBoxes | undefined {
    let found: GivenBoxes | undefined
    for (const order of ['xyxy', 'xywh', undefined] as const) {
      if (!order && (!takesBbox || found?.written)) break
      const cell = order ? this.#boxCell(row, order) : this.cell(row, 'bbox')
      if (cell.value === undefined) continue
      const written = writtenOf(cell, 4, role)
      if (written && found?.written)
        throw new InputError(`${row.where}: give the box once, as corners or with its size.`)
      if (written && !order) this.#ownColumns.add('bbox')
      if (written || !found) found = { cell, written, order }
    }
    return found
  }

  /** The field, or else its four columns. */
  #boxCell(row: Row, order: 'xyxy' | 'xywh'): Cell {
    const whole = this.cell(row, order === 'xyxy' ? 'bbox_xyxy' : 'bbox_xywh')
    if (whole.value != null) return whole
    const names = BOX_COLUMNS[order]
    if (this.cell(row, names[0]).value === undefined) return whole
    const cells = names.map((name) => this.cell(row, name))
    const absent = names.filter((_, at) => cells[at]?.value === undefined)
    if (absent.length > 2) return whole
    if (absent.length > 0) {
      if (this.#acceptsPoints && absent.join() === 'w,h') return whole
      throw new MappingError(
        `${row.where} lacks the box column${absent.length > 1 ? 's' : ''} ${absent.join(', ')}. A box is x,y,w,h or x1,y1,x2,y2; width and height are the image's.`,
        this.#file,
      )
    }
    for (const name of names) this.#ownColumns.add(name)
    const numbers = cells.map((cell) => numberIn(cell))
    const empty = cells.filter(({ value }) => value === null).map(({ path }) => path)
    if (row.table && empty.length > 0 && numbers.some((number) => number !== null))
      throw new InputError(`${row.where}: the box lacks ${empty.join(', ')}.`)
    return { value: numbers, row, path: cells.map(({ path }) => path).join() }
  }

  points(row: Row): Written[] | null | undefined {
    const whole = this.cell(row, 'point')
    if (whole.value !== undefined) return writtenOf(whole, 2, 'answer')
    const cells = [this.cell(row, 'x'), this.cell(row, 'y')]
    if (cells.some(({ value }) => value === undefined)) return undefined
    this.#ownColumns.add('x').add('y')
    return writtenOf({ value: cells.map((cell) => numberIn(cell)), row, path: 'x,y' }, 2, 'answer')
  }

  /** What the row holds beside its fields. Under a mapping, what is nested gets its path for a name. */
  metadata(row: Row, known: ReadonlySet<string>): Fields | undefined {
    const entries: [string, unknown][] = []
    const gather = (object: object, prefix: string, depth: number): void => {
      for (const [key, value] of Object.entries(object)) {
        const path = prefix + key
        const plain = this.#plainName(path)
        const isOwn = known.has(plain) && this.#map[plain as Field] === undefined
        if (isOwn || this.#consumed.has(plain) || this.#ownColumns.has(plain)) continue
        if (value instanceof Uint8Array || (value === null && row.table) || entries.length >= MOST_METADATA) continue
        if (isBranch(value) && value.bytes instanceof Uint8Array) continue
        if (this.#opensNested && isBranch(value) && depth < DEEPEST_METADATA) gather(value, `${path}.`, depth + 1)
        else if (typeof value !== 'object' || !this.#leadsToField(plain))
          entries.push([known.has(plain) ? `file.${path}` : path, value])
      }
    }
    if (isBranch(row.value)) gather(row.value, '', 0)
    return entries.length > 0 ? Object.fromEntries(entries) : undefined
  }

  #leadsToField(path: string): boolean {
    return this.#consumed.size > 0 && [...this.#consumed].some((other) => other.startsWith(`${path}.`))
  }

  /** Call after the last row. A path that no row has is wrong, and one that only some lack gets a warning. */
  finish(warn: ReadContext['warn']): void {
    if (this.#others) {
      const first = this.#others.first.replace(this.#file, basename(this.#file))
      warn(`Left out ${plural(this.#others.count, 'row')} with none of the mapped fields. The first: ${first}.`)
    }
    for (const [field, { first, count }] of this.#misses) {
      if (!this.#found.has(field)) throw new MappingError(first, this.#file)
      warn(`${plural(count, 'row')} without ${field}. The first: ${first.replace(this.#file, basename(this.#file))}`)
    }
  }

  #plainName(key: string): string {
    if (!this.#plainNames.has(key)) this.#plainNames.set(key, fieldName(key))
    return this.#plainNames.get(key) as string
  }

  /** The row with its names in lower case. */
  #plain(row: Row): Fields {
    if (this.#last?.row === row) return this.#last.plain
    const value = isBranch(row.value) ? row.value : {}
    const isPlain = Object.keys(value).every((key) => this.#plainName(key) === key)
    const plain = isPlain
      ? value
      : Object.fromEntries(Object.entries(value).map(([key, one]) => [this.#plainName(key), one]))
    this.#last = { row, plain }
    return plain
  }
}
