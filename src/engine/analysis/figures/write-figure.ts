import { buffer } from 'node:stream/consumers'
import { parseHTML } from 'linkedom'
import PdfDocument from 'pdfkit'
import svgToPdf from 'svg-to-pdfkit'
import type { Drawn } from '../../../charts/draw/sheet.ts'
import type { FigureFormat } from '../../../contract/figures.ts'
import { examples } from '../../../core/format.ts'
import { fontFile } from './media.ts'

export interface FigureFile {
  bytes: Uint8Array
  warnings: string[]
}

const MARGIN = 2
const INK = '#111111'

/** It needs no script and no network, and its policy allows neither. */
const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title></title>
<style>
:root { color-scheme: light dark; background: light-dark(#ffffff, #191c21); color: light-dark(#1a1e25, #e6e9ee) }
svg { display: block; width: min(720px, 100% - 32px); height: auto; margin: 32px auto; overflow: visible }
.chart-targets > :hover { fill-opacity: 0.08 }
</style>
</head>
<body></body>
</html>
`

function pageOf(svg: Drawn): string {
  const { document } = parseHTML('<p></p>')
  const title = document.createTextNode(svg.getAttribute('aria-label')).toString()
  return PAGE.replace('<title>', () => `<title>${title}`).replace('<body>', () => `<body>${svg.outerHTML}`)
}

/** In points, on white, with a margin. */
function setOnPaper(svg: Drawn): [width: number, height: number] {
  const [width = 0, height = 0] = ['width', 'height'].map((side) => Number(svg.getAttribute(side)) + 2 * MARGIN)
  const ground = svg.ownerDocument.createElementNS(svg.namespaceURI, 'rect')
  for (const pair of Object.entries({ x: -MARGIN, y: -MARGIN, width, height, fill: '#ffffff' }))
    ground.setAttribute(pair[0], `${pair[1]}`)
  svg.prepend(ground)
  const attributes = {
    xmlns: svg.namespaceURI,
    width: `${width}pt`,
    height: `${height}pt`,
    viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`,
    color: INK,
  }
  for (const pair of Object.entries(attributes)) svg.setAttribute(...pair)
  return [width, height]
}

/** A PDF repeats the SVG, with its fonts embedded. */
export async function writeFigure(svg: Drawn, format: FigureFormat): Promise<FigureFile> {
  if (format === 'html') return { bytes: Buffer.from(pageOf(svg)), warnings: [] }
  const size = setOnPaper(svg)
  if (format === 'svg') return { bytes: Buffer.from(`${svg.outerHTML}\n`), warnings: [] }
  const pdf = new PdfDocument({ size, margin: 0, font: fontFile(false), info: { Creator: 'Groundscope' } })
  svgToPdf(pdf, svg.outerHTML, 0, 0, { fontCallback: (_family, isBold) => fontFile(isBold) })
  const warnings = glyphWarnings(pdf, svg.textContent)
  pdf.end()
  return { bytes: await buffer(pdf), warnings }
}

interface Glyphs {
  hasGlyphForCodePoint(code: number): boolean
}

function glyphWarnings(pdf: PDFKit.PDFDocument, text: string): string[] {
  // PDFKit has no public way to ask its font.
  const { font } = (pdf.font(fontFile(false)) as unknown as { _font: { font: Glyphs } })._font
  const lacking = [...new Set(text)].filter((sign) => !font.hasGlyphForCodePoint(sign.codePointAt(0) as number))
  if (lacking.length === 0) return []
  return [`The PDF's font lacks ${examples(lacking)}, so it shows empty boxes there. The SVG keeps them.`]
}
