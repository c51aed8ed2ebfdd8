import { createRequire } from 'node:module'
import { buffer } from 'node:stream/consumers'
import PdfDocument from 'pdfkit'
import svgToPdf from 'svg-to-pdfkit'
import type { FigureFormat } from '../../../contract/figures.ts'
import { examples } from '../../../core/format.ts'

/** In points: a column of a two-column paper, and its whole text block. Figures are drawn at the size they print. */
export const COLUMN = 234
export const TEXT_BLOCK = 495
export const FONT_SIZE = 7
export const LINE = 9
export const INK = '#111111'
export const MUTED = '#555555'

const fontFile = (isBold: boolean): string =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/DejaVuSans${isBold ? '-Bold' : ''}.ttf`)
const FONTS = { regular: fontFile(false), bold: fontFile(true) }

type Attributes = Record<string, string | number | undefined>

interface Style {
  bold?: boolean
  fill?: string
  anchor?: 'middle' | 'end'
  /** Degrees, anticlockwise. */
  turn?: number
}

export interface DrawnFigure {
  bytes: Uint8Array
  warnings: string[]
}

const escaped = (text: string): string => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`)
const printable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ')
    .trim()

/** A figure in the making, from the top down. It is one SVG, which the PDF repeats with its fonts embedded. */
export class Sheet {
  readonly width: number
  /** Where the next part starts. */
  top = 0
  readonly #shapes: string[] = []
  readonly #characters = new Set<string>()
  readonly #pdf = new PdfDocument({ autoFirstPage: false, font: FONTS.regular, info: { Creator: 'Groundscope' } })

  constructor(width: number) {
    this.width = width
  }

  shape(tag: string, attributes: Attributes, content = ''): void {
    const pairs = Object.entries(attributes)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}="${typeof value === 'number' ? +value.toFixed(2) : value}"`)
    this.#shapes.push(`<${tag} ${pairs.join(' ')}>${escaped(content)}</${tag}>`)
  }

  path(points: readonly (readonly [number, number])[], attributes: Attributes): void {
    const d = `M${points.map((point) => point.map((at) => +at.toFixed(2)).join(' ')).join('L')}`
    this.shape('path', { d, fill: 'none', ...attributes })
  }

  widthOf(text: string, { bold }: Style = {}): number {
    return this.#pdf.font(bold ? FONTS.bold : FONTS.regular, FONT_SIZE).widthOfString(printable(text))
  }

  /** `top` is the top of its line. */
  text(text: string, x: number, top: number, { bold, fill = INK, anchor, turn }: Style = {}): void {
    for (const character of printable(text)) this.#characters.add(character)
    const y = top + FONT_SIZE
    const transform = turn && `rotate(${-turn} ${x.toFixed(2)} ${y.toFixed(2)})`
    const look = { fill, 'font-weight': bold ? 'bold' : undefined, 'text-anchor': anchor, transform }
    this.shape('text', { x, y, ...look }, printable(text))
  }

  /** Breaks at a space or a hyphen where it can. What does not fit in `most` lines ends in an ellipsis. */
  wrap(text: string, width: number, style: Style = {}, most = Number.POSITIVE_INFINITY): string[] {
    const lines: string[] = []
    let rest = [...printable(text)]
    const fits = (count: number, ending = ''): boolean =>
      this.widthOf(rest.slice(0, count).join('') + ending, style) <= width + 0.01
    while (!fits(rest.length) && rest.length > 1) {
      const ending = lines.length === most - 1 ? '…' : ''
      let count = 1
      while (fits(count + 1, ending)) count++
      if (ending) return [...lines, rest.slice(0, count).join('') + ending]
      const gap = rest.findLastIndex((sign, at) => (sign === ' ' ? at <= count : at < count && '-_/'.includes(sign)))
      const end = gap > 0 ? gap + 1 : count
      lines.push(rest.slice(0, end).join(''))
      rest = rest.slice(end)
    }
    return [...lines, rest.join('')]
  }

  lines(lines: readonly string[], x: number, top: number, style?: Style): void {
    for (const [index, line] of lines.entries()) this.text(line, x, top + index * LINE, style)
  }

  /** Across the whole width, under what is there. */
  paragraph(text: string, style?: Style): void {
    const lines = this.wrap(text, this.width, style)
    this.lines(lines, 0, this.top, style)
    this.top += lines.length * LINE
  }

  async finish(format: FigureFormat): Promise<DrawnFigure> {
    const [width, height] = [this.width + 4, Math.ceil(this.top) + 4]
    const svg = [
      `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="${width}pt" height="${height}pt" viewBox="-2 -2 ${width} ${height}" font-family="DejaVu Sans, Verdana, sans-serif" font-size="${FONT_SIZE}">`,
      `<rect x="-2" y="-2" width="${width}" height="${height}" fill="#ffffff"/>`,
      ...this.#shapes,
      '</svg>\n',
    ].join('\n')
    if (format === 'svg') return { bytes: Buffer.from(svg), warnings: [] }
    const pdf = this.#pdf.addPage({ size: [width, height], margin: 0 })
    svgToPdf(pdf, svg, 0, 0, { fontCallback: (_family, bold) => (bold ? FONTS.bold : FONTS.regular) })
    const warnings = this.#glyphWarnings()
    pdf.end()
    return { bytes: await buffer(pdf), warnings }
  }

  #glyphWarnings(): string[] {
    // PDFKit has no public way to ask its font.
    const { font } = (this.#pdf.font(FONTS.regular) as unknown as { _font: { font: Glyphs } })._font
    const lacking = [...this.#characters].filter((sign) => !font.hasGlyphForCodePoint(sign.codePointAt(0) as number))
    if (lacking.length === 0) return []
    return [`The PDF's font lacks ${examples(lacking)}, so it shows empty boxes there. The SVG keeps them.`]
  }
}

interface Glyphs {
  hasGlyphForCodePoint(code: number): boolean
}
