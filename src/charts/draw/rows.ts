import type { Sheet } from './sheet.ts'

export interface Row {
  top: number
  middle: number
  bottom: number
}

const MOST_LINES = 6
const LABEL_SHARE = 0.38

interface Labelled {
  label: string
  isBold?: boolean | undefined
}

export function labelsWidth(sheet: Sheet, items: readonly Labelled[]): number {
  const widest = items.reduce((most, { label, isBold }) => Math.max(most, sheet.widthOf(label, { isBold })), 0)
  return Math.min(widest, LABEL_SHARE * sheet.width)
}

/** Writes labels down the left side. Returns each item with its row, and where the room beside them starts. */
export function labelRows<Item extends Labelled>(
  sheet: Sheet,
  items: readonly Item[],
  padding: number,
): { rows: (Item & Row)[]; left: number } {
  const width = labelsWidth(sheet, items)
  const rows = items.map((item) => {
    const { top } = sheet
    const style = { isBold: item.isBold }
    const lines = sheet.wrap(item.label, width, style, MOST_LINES)
    sheet.lines(lines, 0, top + padding, style)
    sheet.top += lines.length * sheet.line + 2 * padding
    return { ...item, top, middle: (top + sheet.top) / 2, bottom: sheet.top }
  })
  return { rows, left: width && width + sheet.em }
}
