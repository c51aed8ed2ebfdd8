import { z } from 'zod'
import { comparisonFilterSchema } from './filter.ts'

export const FIGURE_FORMATS = ['svg', 'pdf'] as const
export type FigureFormat = (typeof FIGURE_FORMATS)[number]

const id = z.number().int()
const fraction = z.number().min(0).max(1)
const text = z.string().max(2000)
const colour = z.string().regex(/^#[0-9a-f]{6}$/i)
/** The notes stand under the figure, so that it is never seen without them. */
const framed = z.object({ title: text, notes: z.array(text).max(40).optional() })

/** Shares from 0 to 1, a bar a row. */
const barChartSchema = framed.extend({
  kind: z.literal('bars'),
  axis: text,
  bars: z
    .array(
      z.object({
        label: text,
        value: fraction,
        /** Where the bar starts, for a step of a waterfall. */
        from: fraction.optional(),
        interval: z.tuple([fraction, fraction]).nullish(),
        /** At the right of the bar; its value in percent unless given. */
        text: text.optional(),
        colour: colour.optional(),
      }),
    )
    .max(200),
})
export type BarChart = z.infer<typeof barChartSchema>

/** Shares from 0 to 1, against a share, a number from 0 to 1 or a count on a logarithmic axis. */
const lineChartSchema = framed.extend({
  kind: z.literal('lines'),
  x: z.object({ label: text, scale: z.enum(['share', 'unit', 'log']) }),
  axis: text,
  lines: z.array(z.object({ label: text, points: z.array(z.tuple([z.number(), fraction])).max(1000), colour })).max(6),
})
export type LineChart = z.infer<typeof lineChartSchema>

const heatMapSchema = framed.extend({
  kind: z.literal('heat'),
  columns: z.array(text).max(20),
  rows: z.array(z.object({ label: text, counts: z.array(id.min(0)).max(20) })).max(200),
})
export type HeatMap = z.infer<typeof heatMapSchema>

export type Chart = BarChart | LineChart | HeatMap

export const BREAKDOWNS = ['split', 'category', 'size', 'length', 'wording'] as const
export const CHART_NAMES = [
  'accuracy',
  'funnel',
  'misses',
  ...BREAKDOWNS,
  'field',
  'threshold',
  'coverage',
  'recall',
] as const
export type ChartName = (typeof CHART_NAMES)[number]

export const RECALL_TARGETS = ['recall', 'under5', 'under20'] as const

/** A chart of Analyse or Compare. */
const runChartSchema = z.object({
  kind: z.enum(CHART_NAMES),
  /** `accuracy` takes up to six, `recall` two, and the others one. */
  runIds: z.array(id).min(1),
  /** For `accuracy`. */
  filter: comparisonFilterSchema.optional(),
  /** For `field`: its name. */
  field: z.string().optional(),
  /** For `recall`. */
  sweep: z
    .object({ split: z.string(), nmsOverlap: fraction, minArea: fraction, targets: z.enum(RECALL_TARGETS) })
    .partial()
    .optional(),
})
export type RunChart = z.infer<typeof runChartSchema>

export const MOST_PANEL_SAMPLES = 12

/** Samples by runs, with their boxes. */
const panelSchema = z.object({ kind: z.literal('panel'), runIds: z.array(id).min(1), sampleIds: z.array(id).min(1) })
export type SamplePanel = z.infer<typeof panelSchema>

export const figureSchema = z.discriminatedUnion('kind', [
  barChartSchema,
  lineChartSchema,
  heatMapSchema,
  runChartSchema,
  panelSchema,
])
export type Figure = z.infer<typeof figureSchema>
