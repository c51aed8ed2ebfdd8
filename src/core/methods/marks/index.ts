import { z } from 'zod'
import { InputError } from '../../errors.ts'
import type { Method } from '../../pipeline/method.ts'
import { MOST_MARKS } from '../../pipeline/ports.ts'
import { groundByMarks, planMarks } from './ground.ts'
import { prompts } from './prompts.ts'

const settings = {
  marks: z
    .strictObject({
      /** The image without marks is sent too, where the server takes two. */
      clean: z.boolean().default(true),
      /** The model may say that none fits, and name what to look for in one more round. */
      lookAgain: z.boolean().default(false),
    })
    .prefault({}),
}

declare module '../../config/settings.ts' {
  interface Settings extends Sections<typeof settings> {}
  interface Prompts extends Texts<typeof prompts> {}
}

/** Set-of-Mark prompting (Yang et al. 2023), on the evidence method's best candidates. */
export const marks: Method = {
  name: 'marks',
  revision: 2,
  title: 'Numbered marks',
  summary:
    'Set-of-Mark: a vision LLM picks among numbered boxes, in one call a sample. Best once you have such a server.',
  stages: ['concepts', 'detect', 'filter', 'select'],
  chooser: 'model',
  settings,
  prompts,
  options: ['select.generalised', 'select.evidence', 'marks.lookAgain'],
  searchesWidely: true,

  check({ describe, select, filter, marks }) {
    if (describe.samples > 1)
      throw new InputError('describe.samples changes descriptions, and the marks method makes none.')
    if (marks.lookAgain && select.generalised)
      throw new InputError('marks.lookAgain does not go with select.generalised.')
    if (select.form === 'per-candidate') throw new InputError('select.form=per-candidate needs method=paper.')
    if (filter.primary > MOST_MARKS)
      throw new InputError(
        `The marks method numbers at most ${MOST_MARKS} boxes, and filter.primary is ${filter.primary}.`,
      )
  },

  plan: planMarks,
  ground: groundByMarks,
}
