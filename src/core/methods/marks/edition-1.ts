import type { Config } from '../../config/config.ts'
import { fill } from '../../config/prompts.ts'
import type { Attempt } from '../../pipeline/attempt.ts'
import type { Course, Step } from '../../pipeline/method.ts'
import { planProposal, proposeCandidates } from '../../pipeline/stages/propose.ts'
import { answerPrompts, answerRuleOf, askForNumber, listCandidates } from '../../pipeline/stages/select.ts'
import { gatherEvidence, planWeighing } from '../../pipeline/stages/weigh.ts'

export function planEdition1(config: Config): Step[] {
  const prompts = [...answerPrompts(config), 'selectMarks' as const]
  return [
    ...planProposal(config),
    ...(config.select.evidence ? planWeighing(config) : []),
    { stage: 'select', models: ['captioner'], settings: ['select', 'marks'], prompts },
  ]
}

/** The paper's candidates. The primary ones come first, so a box's index is its number. */
export async function groundAsInEdition1(attempt: Attempt, course: Course): Promise<void> {
  const { config, query, trace } = attempt
  if (!(await proposeCandidates(attempt, course))) return
  if (config.select.evidence) await gatherEvidence(attempt, course)
  course.enter('select')
  const marked = trace.candidates.filter(({ primary }) => primary)
  const values = { query, candidates: listCandidates(attempt, marked), answerRule: answerRuleOf(attempt) }
  trace.selection = await askForNumber(attempt, marked, {
    role: 'captioner',
    prompt: fill(config.prompts.selectMarks, values),
    view: { kind: 'numbered', boxes: marked.map(({ box }) => box) },
  })
}
