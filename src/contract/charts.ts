import { z } from 'zod'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import { filterSchema } from './filter.ts'

// A chart is plain data. `src/charts/` makes these values and draws them, for the screen, a file and a page.

const count = z.number().int().min(0)
const fraction = z.number().min(0).max(1)
const text = z.string().max(2000)
const hex = z.string().regex(/^#[0-9a-f]{6}$/i)
const colour = z.tuple([hex, hex]).readonly()

const framed = z.object({
  title: text,
  /** Under the title on the screen. */
  description: text.optional(),
  /** Under a saved figure, so that it is never seen without them. */
  notes: z.array(text).max(40).optional(),
  /** A saved figure names its labels: those in use, unless it rests on others. */
  scoredAgainst: z.enum(LABEL_SETS).optional(),
})

/** A part of a chart that can be pointed at. */
const targetSchema = z.object({
  hint: text.optional(),
  /** The samples that it stands for, which a click opens. */
  opens: filterSchema.optional(),
  /** In place of `opens`: what a click tells the screen that shows it. */
  key: text.optional(),
})
export type Target = z.infer<typeof targetSchema>

const barSchema = targetSchema.extend({
  label: text,
  value: fraction,
  /** Where the bar starts, for a step of a waterfall. */
  from: fraction.optional(),
  /** Null makes the bar pale: one that could have no interval must not look the surest. */
  interval: z.tuple([fraction, fraction]).nullish(),
  /** At the right of the bar; its value in percent unless given. */
  text: text.optional(),
  /** After that, and fainter. */
  detail: text.optional(),
  colour: colour.optional(),
  isBold: z.boolean().optional(),
})
export type Bar = z.infer<typeof barSchema>

/** Shares from 0 to 1, a bar a row. */
const barChartSchema = framed.extend({ kind: z.literal('bars'), axis: text, bars: z.array(barSchema).max(200) })
export type BarChart = z.infer<typeof barChartSchema>

const pointSchema = targetSchema.extend({
  x: z.number(),
  y: z.number().min(0),
  interval: z.tuple([fraction, fraction]).nullish(),
  isChosen: z.boolean().optional(),
})
export type Point = z.infer<typeof pointSchema>

/** Shares from 0 to 1, against a share, a number from 0 to 1, a count on a logarithmic axis or evenly spaced steps. */
const lineChartSchema = framed.extend({
  kind: z.literal('lines'),
  x: z.object({ label: text, scale: z.enum(['share', 'unit', 'log', 'steps']) }),
  /** `fitted` spans only the shares that occur, and `count` is for numbers in place of shares. */
  y: z.enum(['fitted', 'count']).optional(),
  axis: text,
  lines: z.array(z.object({ label: text, points: z.array(pointSchema).max(1000), colour })).max(6),
  /** A dashed line to read the others against. */
  guide: z
    .array(z.tuple([z.number(), fraction]))
    .length(2)
    .optional(),
})
export type LineChart = z.infer<typeof lineChartSchema>

const headingSchema = z.object({ label: text, opens: filterSchema.optional() })

/** Counts of samples, with each row's sum. A cell opens what its row and its column both do. */
const heatMapSchema = framed.extend({
  kind: z.literal('heat'),
  columns: z.array(headingSchema).max(20),
  rows: z.array(headingSchema.extend({ counts: z.array(count).max(20) })).max(200),
})
export type HeatMap = z.infer<typeof heatMapSchema>

/** Counts of samples over numbers from 0 to 1. */
const histogramSchema = framed.extend({
  kind: z.literal('histogram'),
  axis: text,
  bins: z.array(targetSchema.extend({ from: fraction, to: fraction, count, colour })).max(200),
})
export type Histogram = z.infer<typeof histogramSchema>

export const chartSchema = z.discriminatedUnion('kind', [
  barChartSchema,
  lineChartSchema,
  heatMapSchema,
  histogramSchema,
])
export type Chart = z.infer<typeof chartSchema>
