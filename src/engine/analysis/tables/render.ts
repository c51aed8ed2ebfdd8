import { stringify } from 'csv-stringify/sync'
import type { TableFormat } from '../../../contract/analysis.ts'

export interface Table {
  title: string
  /** The first row is the header, and the first column names the rows. */
  rows: string[][]
  /** They go wherever the table does. */
  notes: string[]
}

function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ')
}

function asText({ title, rows, notes }: Table): string {
  const cells = rows.map((row) => row.map(oneLine))
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  const lines = cells.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join('  ')
      .trimEnd(),
  )
  return [title, ...lines, ...notes].join('\n')
}

function asMarkdown({ title, rows, notes }: Table): string {
  const safe = (text: string): string => oneLine(text.trim()).replace(/[\\`*_[\]<>|&~$#]/g, '\\$&')
  const [header = '', ...body] = rows.map((row) => `| ${row.map(safe).join(' | ')} |`)
  const grid = rows[0] ? [[header, `|---${'|--:'.repeat(rows[0].length - 1)}|`, ...body].join('\n')] : []
  const list = notes.length > 0 ? [notes.map((note) => `- ${safe(note)}`).join('\n')] : []
  return [`### ${safe(title)}`, ...grid, ...list].join('\n\n')
}

const LATEX_WORDS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // After a line break, a bracket or a star would be read as its argument.
  '[': '{[}',
  '*': '{*}',
}

function asLatex({ title, rows, notes }: Table): string {
  const safe = (text: string): string =>
    oneLine(text.trim()).replace(/[\\~^<>|[*&%$#_{}]/g, (mark) => LATEX_WORDS[mark] ?? `\\${mark}`)
  if (!rows[0]) return `\\paragraph{${safe(title)}} ${notes.map(safe).join(' ')}`
  const [header, ...body] = rows.map((row) => `${row.map(safe).join(' & ')} \\\\`)
  return [
    '\\begin{table*}',
    '\\centering\\small',
    `\\caption{${[`${title}.`, ...notes].map(safe).join(' ')}}`,
    `\\begin{tabular}{l${'r'.repeat(rows[0].length - 1)}}`,
    '\\hline',
    header,
    '\\hline',
    ...body,
    '\\hline',
    '\\end{tabular}',
    '\\end{table*}',
  ].join('\n')
}

/** One figure a line, so that all tables share a header. */
function asCsv(tables: readonly Table[]): string {
  const records = tables.flatMap(({ title, rows: [header = [], ...body], notes }) => {
    let owner = ''
    const figures = body.flatMap(([label = '', ...cells]) => {
      // An indented row says more about the row above it.
      const isDetail = label.startsWith(' ')
      if (!isDetail) owner = label
      const row = isDetail ? `${owner}: ${label.trim()}` : label
      return cells.flatMap((cell, column) => (/^-?$/.test(cell) ? [] : [[title, row, header[column + 1], cell]]))
    })
    return [...figures, ...notes.map((note) => [title, 'note', '', note])]
  })
  const typed = records.map((record) =>
    record.map((cell) => (/^[+-]\d+(\.\d+)?$/.test(cell ?? '') ? Number(cell) : cell)),
  )
  const cast = { number: (value: number) => ({ value: String(value), escape_formulas: false }) }
  return stringify([['table', 'row', 'column', 'value'], ...typed], { escape_formulas: true, cast }).trimEnd()
}

export function renderTables(tables: readonly Table[], format: TableFormat): string {
  if (format === 'csv') return asCsv(tables)
  return tables.map({ text: asText, markdown: asMarkdown, latex: asLatex }[format]).join('\n\n')
}
