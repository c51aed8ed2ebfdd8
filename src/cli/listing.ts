import { renderTables } from '../engine/analysis/tables/render.ts'

export function listing(title: string, header: string[], rows: string[][], whenEmpty: string): string {
  return rows.length > 0 ? renderTables([{ title, rows: [header, ...rows], notes: [] }], 'text') : whenEmpty
}
