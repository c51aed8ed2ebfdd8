import type { Config } from '../../config/config.ts'
import { fill } from '../../config/prompts.ts'
import type { Attempt } from '../../pipeline/attempt.ts'
import type { Course, Step } from '../../pipeline/method.ts'
import { readWanted } from '../../pipeline/replies.ts'
import { findCandidates } from '../../pipeline/stages/detect.ts'
import { factsOf } from '../../pipeline/stages/facts.ts'
import { makePrimary } from '../../pipeline/stages/filter.ts'
import { proposeFromWords, WORD_STEPS } from '../../pipeline/stages/propose.ts'
import { rank } from '../../pipeline/stages/rank.ts'
import { answerPrompts, answerRuleOf, askForNumber, ruleOf } from '../../pipeline/stages/select.ts'
import { bestFirst, check, finalistsOf, planWeighing, RANKING_STEP } from '../../pipeline/stages/weigh.ts'
import type { Candidate, Selection } from '../../pipeline/trace.ts'

const MOST_WANTED = 3

export function planMarks(config: Config): Step[] {
  const looking = config.marks.lookAgain ? (['answerOrLook'] as const) : []
  const prompts = [...answerPrompts(config), ...looking, 'chooseMark' as const]
  return [
    ...WORD_STEPS,
    ...(config.select.evidence ? planWeighing(config) : [RANKING_STEP]),
    { stage: 'select', models: ['captioner'], settings: ['select', 'marks'], prompts },
  ]
}

/** Marks the best of the candidates, in the order of their numbers, which tells the model nothing of their rank. */
function markBest({ config, trace }: Attempt, ranked: Candidate[]): void {
  makePrimary(trace, ranked.slice(0, config.filter.primary))
}

function chooseMark(attempt: Attempt, answerRule: string, withFacts: boolean): Promise<Selection> {
  const { config, query, trace } = attempt
  const marked = trace.candidates.filter(({ primary }) => primary)
  const numbers = marked.map(({ number }) => number).join(', ')
  const evidence = withFacts ? marked.map((one) => `Candidate ${one.number}. ${factsOf(attempt, one)}\n`).join('') : ''
  return askForNumber(attempt, marked, {
    role: 'captioner',
    prompt: fill(config.prompts.chooseMark, { query, numbers, evidence, answerRule }),
    view: { kind: 'tagged', marks: marked.map(({ number, box }) => ({ number, box })) },
    ...(config.marks.clean && { withClean: true }),
  })
}

export async function groundByMarks(attempt: Attempt, course: Course): Promise<void> {
  const { config, trace } = attempt
  if (!(await proposeFromWords(attempt, course))) return
  course.enter('rank')
  await rank(attempt)
  markBest(attempt, bestFirst(trace.candidates))
  if (config.select.evidence) {
    course.enter('check')
    await check(attempt, finalistsOf(attempt).slice(0, config.filter.primary))
  }
  course.enter('select')
  const rule = answerRuleOf(attempt, config.marks.lookAgain ? 'answerOrLook' : undefined)
  trace.selection = await chooseMark(attempt, rule, config.select.evidence)
  if (config.marks.lookAgain && trace.selection.outcome === 'rejected')
    await lookAgain(attempt, course, trace.selection)
}

/** One more round, on the nouns that the model gave with its refusal. */
async function lookAgain(attempt: Attempt, { enter }: Course, selection: Selection): Promise<void> {
  const { config, trace } = attempt
  const wanted = readWanted(trace.calls.at(-1)?.reply ?? '').slice(0, MOST_WANTED)
  if (wanted.length === 0) return
  trace.refused = { concepts: trace.concepts ?? [], candidates: trace.candidates, selection }
  Object.assign(trace, { concepts: wanted, selection: null })
  trace.notes.push({ stage: 'concepts', text: 'The model found that none fits, and named these for a second round.' })

  enter('detect')
  const { threshold, fallbackThreshold } = config.detector
  await findCandidates(attempt, wanted, Math.min(threshold, fallbackThreshold), { asked: wanted })
  if (trace.candidates.length === 0) return
  markBest(
    attempt,
    trace.candidates.toSorted((a, b) => b.score - a.score),
  )
  enter('select')
  trace.selection = await chooseMark(attempt, config.prompts[ruleOf(config)], false)
}
