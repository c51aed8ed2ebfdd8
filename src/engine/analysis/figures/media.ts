import { createRequire } from 'node:module'
import { DOMParser } from 'linkedom'
import PdfDocument from 'pdfkit'
import type { Medium } from '../../../charts/draw/sheet.ts'
import { cssColour } from '../../../core/colours.ts'

/** In points: a column of a two-column paper, and its whole text block. Figures are drawn at the size they print. */
export const COLUMN = 234
export const TEXT_BLOCK = 495

export function fontFile(isBold: boolean): string {
  return createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/DejaVuSans${isBold ? '-Bold' : ''}.ttf`)
}

function withoutWindow(fontSize: number): Omit<Medium, 'width' | 'colourOf' | 'hasHints'> {
  const [regular, bold] = [fontFile(false), fontFile(true)]
  const ruler = new PdfDocument({ autoFirstPage: false, font: regular })
  return {
    fontSize,
    fontFamily: 'DejaVu Sans, Verdana, sans-serif',
    widthOf: (text, isBold) => ruler.font(isBold ? bold : regular, fontSize).widthOfString(text),
    extent: 'whole',
    // As XML, so that every attribute is escaped when it is written.
    document: new DOMParser().parseFromString('<svg></svg>', 'image/svg+xml') as unknown as Medium['document'],
  }
}

export function paper(width: number = COLUMN): Medium {
  return { ...withoutWindow(7), width, colourOf: ([light]) => light, hasHints: false }
}

/** A page that stands alone, in its reader's theme. */
export function webPage(width = 720): Medium {
  return { ...withoutWindow(13), width, colourOf: cssColour, hasHints: true }
}
