import { z } from 'zod'
import { chartSchema } from './charts.ts'
import { comparisonFilterSchema } from './filter.ts'

export const FIGURE_FORMATS = ['svg', 'pdf', 'html'] as const
export type FigureFormat = (typeof FIGURE_FORMATS)[number]

const id = z.number().int()
const fraction = z.number().min(0).max(1)

export const RECALL_TARGETS = ['recall', 'under5', 'under20'] as const
export type RecallTargets = (typeof RECALL_TARGETS)[number]

/** A chart of Analyse or Compare, by its name in `groundscope figure`. */
const namedChartSchema = z.object({
  kind: z.string(),
  /** `accuracy` takes up to six, `recall` two, and the others one. */
  runIds: z.array(id).min(1),
  /** For `accuracy`. */
  filter: comparisonFilterSchema.optional(),
  /** For `field`: a name in the metadata. */
  field: z.string().optional(),
  /** For `recall`. */
  sweep: z
    .object({ split: z.string(), nmsOverlap: fraction, minArea: fraction, targets: z.enum(RECALL_TARGETS) })
    .partial()
    .optional(),
})
export type NamedChart = z.infer<typeof namedChartSchema>

export const MOST_PANEL_SAMPLES = 12

/** Samples by runs, with their boxes. */
const panelSchema = z.object({ kind: z.literal('panel'), runIds: z.array(id).min(1), sampleIds: z.array(id).min(1) })
export type SamplePanel = z.infer<typeof panelSchema>

export const figureSchema = z.union([chartSchema, panelSchema, namedChartSchema])
export type Figure = z.infer<typeof figureSchema>
