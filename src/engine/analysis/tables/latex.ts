import { latexText, printedLength } from './latex-text.ts'
import { isBest, isDetail, type Table } from './table.ts'

// In points, for \small type in a text block of 7 inches.
const TEXT_BLOCK = 500
const COLUMN_GAP = 6
const CHARACTER = 4.5
const WIDE_CHARACTER = 7
const DETAIL_CHARACTER = 3.5
/** Of a word in a title or a note. */
const LONGEST_WORD = 24
/** No column of text wraps to less, nor that of the rows' names. */
const NARROWEST = 58
const NARROWEST_NAMES = 105
/** Characters of notes that still leave a float on its page. More follow it as text. */
const MOST_NOTES = 1500

/** A deviation or an interval after a figure, which is set smaller. */
const AFTER_FIGURE = / (± .*|\(.*\))$/

const FIGURES = /^([-+−–/\d.,()± ]|to|of)+$/

/** Figures as print has them: dashes in ranges, and true minus signs. */
function inPrint(cell: string): string {
  if (!FIGURES.test(cell)) return cell
  return cell
    .replace(/(?<![-+\d.])([\d.]+) to (?=\d)/g, '$1–')
    .replace(' of ', '/')
    .replace(/^-$/, '–')
    .replaceAll('-', '−')
}

/** The widest that a cell may be before it wraps, so that the columns fit side by side. */
function widestCell(widths: readonly number[], fixed: readonly number[]): number {
  let cap = Math.ceil(Math.max(...widths))
  while (
    cap > NARROWEST &&
    widths.reduce((sum, width, column) => sum + Math.max(fixed[column] ?? 0, Math.min(width, cap)) + COLUMN_GAP, 0) >
      TEXT_BLOCK
  )
    cap--
  return cap
}

function groupLines(header: NonNullable<Table['printHeader']>): string[] {
  const spans: { group: string; first: number; last: number }[] = []
  for (const [column, [group]] of header.entries()) {
    const span = spans.at(-1)
    if (group && span?.group === group) span.last = column + 1
    else spans.push({ group, first: column + 1, last: column + 1 })
  }
  const cells = spans.map(
    ({ group, first, last }) => group && `\\multicolumn{${last - first + 1}}{c}{${latexText(group)}}`,
  )
  const rules = spans.filter(({ group }) => group).map(({ first, last }) => `\\cmidrule(lr){${first}-${last}}`)
  return rules.length > 0 ? [`${cells.join(' & ')} \\\\`, rules.join(' ')] : []
}

function isFigure(row: readonly string[], column: number): boolean {
  return column > 0 && FIGURES.test(row[column] ?? '')
}

function widthOf(row: readonly string[], column: number): number {
  const cell = row[column] ?? ''
  const smaller = isDetail(row) ? cell : (isFigure(row, column) && AFTER_FIGURE.exec(cell)?.[1]) || ''
  return printedLength(cell) * CHARACTER - smaller.length * (CHARACTER - DETAIL_CHARACTER)
}

function cellOf(
  row: readonly string[],
  column: number,
  cap: number,
  look: { isBold: boolean; isHeader: boolean },
): string {
  const cell = row[column] ?? ''
  const wraps = widthOf(row, column) > cap && !isFigure(row, column)
  const [main = '', after] = isFigure(row, column) ? cell.split(AFTER_FIGURE) : [cell]
  let text = latexText(main, wraps ? Math.floor(cap / WIDE_CHARACTER) : undefined)
  if (look.isBold) text = `\\textbf{${text}}`
  if (after) text += `\\,{\\scriptsize ${latexText(after.replace('± ', '±'))}}`
  if (wraps)
    text = `\\parbox[${look.isHeader ? 'b' : 't'}]{${cap}pt}{\\ragged${column === 0 ? 'right' : 'left'} ${text}\\strut}`
  return isDetail(row) && text ? `{\\scriptsize ${column === 0 ? '\\quad ' : ''}${text}}` : text
}

function tabular(table: Table, header: readonly string[]): string[] {
  const { printHeader, blocks = [] } = table
  const rows = [
    printHeader?.map(([, label]) => label) ?? header,
    ...table.rows.slice(1).map((row) => row.map((cell, column) => (column > 0 ? inPrint(cell) : cell))),
  ]
  const widest = (among: typeof rows, column: number): number =>
    Math.max(0, ...among.map((row) => widthOf(row, column)))
  const widths = header.map((_, column) => widest(rows, column))
  const least = widths.map((width, column) =>
    column === 0
      ? Math.min(width, NARROWEST_NAMES)
      : widest(
          rows.filter((row) => isFigure(row, column)),
          column,
        ),
  )
  const cap = widestCell(widths, least)
  const [head, ...body] = rows.map((row, place) => {
    const cells = least.map((width, column) =>
      cellOf(row, column, Math.ceil(Math.max(cap, width)), {
        isBold: isBest(table, place, column),
        isHeader: place === 0,
      }),
    )
    return `${blocks.includes(place) ? '\\midrule\n' : ''}${cells.join(' & ')} \\\\`
  })
  return [
    `\\begin{tabular}{@{}l${'r'.repeat(header.length - 1)}@{}}`,
    '\\toprule',
    ...groupLines(printHeader ?? []),
    head as string,
    '\\midrule',
    ...body,
    '\\bottomrule',
    '\\end{tabular}}',
  ]
}

export const LATEX_PREAMBLE = '% Needs \\usepackage{booktabs,graphicx,amssymb}'

/** Long cells wrap. What is still too wide for the text block is scaled down to it. */
export function asLatex(table: Table): string {
  const title = latexText(table.title, LONGEST_WORD)
  const notes = table.notes.map((note) => latexText(note, LONGEST_WORD)).join('\n')
  const [header] = table.rows
  if (!header) return `{\\raggedright\\textbf{${title}.}\n${notes}\\par}`
  const footer = notes ? [`\\par\\smallskip{\\footnotesize\\raggedright ${notes}\\par}`] : []
  const end = ['\\end{table*}']
  return [
    '\\begin{table*}',
    `\\centering\\small\\setlength{\\tabcolsep}{${COLUMN_GAP / 2}pt}`,
    `\\caption{${title}.}`,
    '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    ...tabular(table, header),
    ...(notes.length > MOST_NOTES ? [...end, ...footer] : [...footer, ...end]),
  ].join('\n')
}
