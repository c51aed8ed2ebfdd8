import type { Chart } from '../../../contract/charts.ts'
import type { Table } from '../../analysis/tables/table.ts'

// What a page says, as plain data. One maker a subject fills it in, and `markup.ts` writes it.

export interface PageFinding {
  sentence: string
  details: string[]
  chart: Chart
  /** Its name among the gallery's filters. */
  label: string
  /** Its samples, and those of them that show it best. */
  sampleIds: number[]
  examples: number[]
}

export interface Section {
  heading: string
  sentences?: string[]
  findings?: PageFinding[]
  charts?: Chart[]
  tables?: Table[]
  notes?: string[]
  isFolded?: boolean
}

/** A run whose answers the gallery shows. */
export interface Answerer {
  runId: number
  label: string
  /** Beside its box, where several are drawn at once. */
  letter?: string
}

export interface PageContent {
  title: string
  subtitle: string
  sections: Section[]
  answerers: Answerer[]
  /** The answerers are steps, shown one at a time. */
  isSeries?: boolean
  /** The samples that the gallery draws from, in groups that each get an equal part of it. */
  groups: { heading: string; members: Map<string, number[]> }
}
