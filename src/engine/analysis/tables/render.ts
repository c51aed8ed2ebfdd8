import { stringify } from 'csv-stringify/sync'
import type { TableFormat } from '../../../contract/analysis.ts'
import { withoutFolders } from '../../../core/local-paths.ts'
import { asLatex, LATEX_PREAMBLE } from './latex.ts'
import { isBest, isDetail, oneLine, type Table } from './table.ts'

export type { Table }

function asText(table: Table): string {
  const { title, rows, notes } = table
  const cells = rows.map((row, place) =>
    row.map((cell, column) => (isBest(table, place, column) ? '*' : '') + oneLine(cell)),
  )
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  const lines = cells.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join('  ')
      .trimEnd(),
  )
  return [title, ...lines, ...notes].join('\n')
}

function asMarkdown(table: Table): string {
  const { title, rows, notes } = table
  const safe = (text: string): string => oneLine(text.trim()).replace(/[\\`*_[\]<>|&~$#]/g, '\\$&')
  const [header = '', ...body] = rows.map((row, place) => {
    const cells = row.map((cell, column) => (isBest(table, place, column) ? `**${safe(cell)}**` : safe(cell)))
    return `| ${cells.join(' | ')} |`
  })
  const grid = rows[0] ? [[header, `|---${'|--:'.repeat(rows[0].length - 1)}|`, ...body].join('\n')] : []
  const list = notes.length > 0 ? [notes.map((note) => `- ${safe(note)}`).join('\n')] : []
  return [`### ${safe(title)}`, ...grid, ...list].join('\n\n')
}

/** One figure a line, so that all tables share a header. */
function asCsv(tables: readonly Table[]): string {
  const records = tables.flatMap((table) => {
    const {
      title,
      rows: [header = [], ...body],
      notes,
    } = table
    let owner = ''
    const figures = body.flatMap(([label = '', ...cells], place) => {
      if (!isDetail([label])) owner = label
      const row = isDetail([label]) ? `${owner}: ${label.trim()}` : label
      return cells.flatMap((cell, column) => {
        const [, mean = cell, deviation = ''] = /^([\d.]+) ± ([\d.]+)$/.exec(cell) ?? []
        const values = {
          '': mean,
          ': standard deviation': deviation,
          ': best': isBest(table, place + 1, column + 1) ? 'yes' : '',
        }
        return Object.entries(values)
          .filter(([, value]) => !/^-?$/.test(value))
          .map(([suffix, value]) => [title, row + suffix, header[column + 1], value])
      })
    })
    return [...figures, ...notes.map((note) => [title, 'note', '', note])]
  })
  const typed = records.map((record) =>
    record.map((cell) => (/^[+-]\d+(\.\d+)?$/.test(cell ?? '') ? Number(cell) : cell)),
  )
  const cast = { number: (value: number) => ({ value: String(value), escape_formulas: false }) }
  return stringify([['table', 'row', 'column', 'value'], ...typed], { escape_formulas: true, cast }).trimEnd()
}

export function renderTables(given: readonly Table[], format: TableFormat): string {
  // A model may be named by its folder, and notes name models.
  const tables = given.map((table) => ({ ...table, notes: table.notes.map(withoutFolders) }))
  if (format === 'csv') return asCsv(tables)
  if (format === 'latex') return [LATEX_PREAMBLE, ...tables.map(asLatex)].join('\n\n')
  return tables.map(format === 'text' ? asText : asMarkdown).join('\n\n')
}
