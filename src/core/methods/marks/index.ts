import type { Attempt } from '../../agent/attempt.ts'
import type { Method } from '../../agent/method.ts'
import { MOST_MARKS } from '../../agent/ports.ts'
import { fill } from '../../agent/prompts.ts'
import { planProposal, proposeCandidates } from '../../agent/stages/propose.ts'
import { answerPrompts, answerRuleOf, askForNumber, listCandidates } from '../../agent/stages/select.ts'
import { gatherEvidence, planWeighing } from '../../agent/stages/weigh.ts'
import type { Selection } from '../../agent/trace.ts'
import { InputError } from '../../errors.ts'

/** The primary candidates come first, so a box's index is its number. */
function chooseAmongMarks(attempt: Attempt): Promise<Selection> {
  const marked = attempt.trace.candidates.filter(({ primary }) => primary)
  const values = {
    query: attempt.query,
    candidates: listCandidates(attempt, marked),
    answerRule: answerRuleOf(attempt),
  }
  return askForNumber(attempt, marked, {
    role: 'captioner',
    prompt: fill(attempt.config.prompts.selectMarks, values),
    view: { kind: 'numbered', boxes: marked.map(({ box }) => box) },
  })
}

export const marks: Method = {
  name: 'marks',
  title: 'Numbered marks',
  summary: 'The captioner sees the candidates numbered on the picture, and picks one.',
  stages: ['caption', 'concepts', 'detect', 'filter', 'select'],
  chooser: 'model',
  options: ['select.generalised', 'select.evidence', 'select.form=marks'],

  claims: ({ method, select }) => method === 'paper' && select.form === 'marks',

  check({ oracle, describe, select, filter }) {
    const ofDescriptions = {
      oracle,
      'describe.attentive': describe.attentive,
      'describe.samples': describe.samples > 1,
    }
    const [idle] = Object.entries(ofDescriptions).find(([, isOn]) => isOn) ?? []
    if (idle) throw new InputError(`${idle} changes descriptions, and the marks method makes none.`)
    if (select.form === 'per-candidate') throw new InputError('select.form=per-candidate needs method=paper.')
    if (filter.primary > MOST_MARKS)
      throw new InputError(
        `The marks method numbers at most ${MOST_MARKS} boxes, and filter.primary is ${filter.primary}.`,
      )
  },

  plan: (config) => [
    ...planProposal(config),
    ...(config.select.evidence ? planWeighing(config) : []),
    {
      stage: 'select',
      models: ['captioner'],
      settings: ['select'],
      prompts: [...answerPrompts(config), 'selectMarks'],
    },
  ],

  async ground(attempt, course) {
    if (!(await proposeCandidates(attempt, course))) return
    if (attempt.config.select.evidence) await gatherEvidence(attempt, course)
    course.enter('select')
    attempt.trace.selection = await chooseAmongMarks(attempt)
  },
}
