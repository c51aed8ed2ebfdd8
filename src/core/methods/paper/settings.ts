import { z } from 'zod'
import type { prompts } from './prompts.ts'

export const settings = {
  concepts: z
    .strictObject({
      useCaption: z.boolean().default(true),
      /** The expression's content words stand in for an unusable list. Unless set, only for the embedded model. */
      fallback: z.boolean().optional(),
    })
    .prefault({}),
  describe: z
    .strictObject({
      /** The captioner is told which kinds of thing the expression asks about. */
      attentive: z.boolean().default(false),
      samples: z.number().int().min(1).max(20).default(1),
      sampleTemperature: z.number().positive().max(2).default(0.7),
      blurSigma: z.number().min(0).max(100).default(10),
      outlineWidth: z.number().min(1).max(100).default(3),
    })
    .prefault({}),
}

declare module '../../config/settings.ts' {
  interface Settings extends Sections<typeof settings> {}
  interface Prompts extends Texts<typeof prompts> {}
}
