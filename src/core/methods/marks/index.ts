import { InputError } from '../../errors.ts'
import type { Method } from '../../pipeline/method.ts'
import { MOST_MARKS } from '../../pipeline/ports.ts'
import { groundAsInEdition1, planEdition1 } from './edition-1.ts'
import { groundInOneCall, planOneCall } from './one-call.ts'

export const marks: Method = {
  name: 'marks',
  title: 'Numbered marks',
  summary: 'A vision LLM picks among numbered boxes, in one call a sample. Best once you have such a server.',
  stages: ['concepts', 'detect', 'filter', 'select'],
  chooser: 'model',
  options: ['select.generalised', 'select.evidence', 'select.form=marks', 'marks.lookAgain'],

  claims: ({ method, select }) => method === 'paper' && select.form === 'marks',

  check({ oracle, describe, select, filter, marks }) {
    const ofDescriptions = {
      oracle,
      'describe.attentive': describe.attentive,
      'describe.samples': describe.samples > 1,
    }
    const [idle] = Object.entries(ofDescriptions).find(([, isOn]) => isOn) ?? []
    if (idle) throw new InputError(`${idle} changes descriptions, and the marks method makes none.`)
    if (marks.lookAgain && (marks.edition === 1 || select.generalised))
      throw new InputError('marks.lookAgain needs marks.edition=2, and does not go with select.generalised.')
    if (select.form === 'per-candidate') throw new InputError('select.form=per-candidate needs method=paper.')
    if (filter.primary > MOST_MARKS)
      throw new InputError(
        `The marks method numbers at most ${MOST_MARKS} boxes, and filter.primary is ${filter.primary}.`,
      )
  },

  searchesWidely: (settings) => settings.marks.edition > 1,
  plan: (config) => (config.marks.edition === 1 ? planEdition1 : planOneCall)(config),
  ground: (attempt, course) =>
    (attempt.config.marks.edition === 1 ? groundAsInEdition1 : groundInOneCall)(attempt, course),
}
