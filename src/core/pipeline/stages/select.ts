import type { Config } from '../../config/config.ts'
import type { PromptName } from '../../config/prompts.ts'
import { fill } from '../../config/prompts.ts'
import { type Attempt, ask, inParallel, type Question } from '../attempt.ts'
import { promptCoordinates } from '../coordinates.ts'
import { readSelection, readSteps, readYesOrNo } from '../replies.ts'
import type { Candidate, Selection } from '../trace.ts'
import { factsOf, leaderOf } from './facts.ts'

const SELECTOR = { stage: 'select', role: 'selector', wants: 'answer' } as const

/** Stage 6. */
export function selectCandidate(attempt: Attempt): Promise<Selection> {
  const choose = attempt.config.select.form === 'per-candidate' ? judgeEach : chooseAmong
  return choose(attempt, attempt.trace.candidates)
}

export function ruleOf({ select }: Config): PromptName {
  return select.generalised ? 'answerSet' : select.inviteRejection ? 'answerOneOrNone' : 'answerOne'
}

/** The prompts that `answerRuleOf` is made of. */
export function answerPrompts(config: Config, rule: PromptName = ruleOf(config)): PromptName[] {
  return config.select.evidence ? ['weighEvidence', rule] : [rule]
}

export function listCandidates(attempt: Attempt, candidates: Candidate[]): string {
  const lines = candidates.map((candidate) => {
    const { number, concept, box, description } = candidate
    const heading = `Candidate ${number}: ${concept} at ${promptCoordinates(box, attempt.image)}`
    const notes = [description?.replace(/\s+/g, ' '), attempt.config.select.evidence && factsOf(attempt, candidate)]
    return [heading, notes.filter(Boolean).join(' ')].filter(Boolean).join('. ')
  })
  return lines.join('\n') || '(none)'
}

export function answerRuleOf(attempt: Attempt, rule?: PromptName): string {
  const { config } = attempt
  const leader = config.select.evidence ? String(leaderOf(attempt).number) : ''
  return answerPrompts(config, rule)
    .map((name) => fill(config.prompts[name], { leader }))
    .join(' ')
}

function chooseAmong(attempt: Attempt, candidates: Candidate[]): Promise<Selection> {
  const { config, query, trace } = attempt
  const [primary, others] = [true, false].map((isPrimary) =>
    listCandidates(
      attempt,
      candidates.filter(({ primary }) => primary === isPrimary),
    ),
  ) as [string, string]
  const values = { query, caption: trace.caption ?? '', primary, others, answerRule: answerRuleOf(attempt) }
  return askForNumber(attempt, candidates, { role: 'selector', prompt: fill(config.prompts.select, values) })
}

export async function askForNumber(
  attempt: Attempt,
  candidates: Candidate[],
  question: Pick<Question, 'role' | 'prompt' | 'view' | 'withClean'>,
): Promise<Selection> {
  const { generalised, inviteRejection } = attempt.config.select
  const offered = candidates.map(({ number }) => number)
  const options = [...offered.map(String), ...(generalised || inviteRejection ? ['none'] : [])]
  const reply = await ask(attempt, { ...SELECTOR, ...question, ending: { prefix: 'Answer:', options } })
  return readSelection(reply, offered, generalised)
}

/** No match is a rejection; several are settled by the single call among them. */
async function judgeEach(attempt: Attempt, candidates: Candidate[]): Promise<Selection> {
  const { config, query, trace } = attempt
  const verdicts = await inParallel(attempt, candidates, async (branch, candidate) => {
    const prompt = fill(config.prompts.judge, {
      query,
      caption: trace.caption ?? '',
      candidate: listCandidates(attempt, [candidate]),
    })
    const ending = { prefix: 'Answer:', options: ['yes', 'no'] }
    const reply = await ask(branch, { ...SELECTOR, candidate: candidate.number, prompt, ending })
    return { candidate, matches: readYesOrNo(reply), steps: readSteps(reply) }
  })
  const matches = verdicts.filter((verdict) => verdict.matches)
  const chosen = matches.map(({ candidate }) => candidate.number)
  trace.notes.push({
    stage: 'select',
    text: `Judged one by one, these candidates match: ${chosen.join(', ') || 'none'}.`,
  })
  if (matches.length === 0) {
    return {
      outcome: verdicts.some(({ matches }) => matches === null) ? 'unreadable' : 'rejected',
      chosen,
      steps: verdicts.flatMap(({ steps }) => steps),
    }
  }
  if (matches.length === 1 || config.select.generalised)
    return { outcome: 'chosen', chosen, steps: matches.flatMap(({ steps }) => steps) }
  return chooseAmong(
    attempt,
    matches.map(({ candidate }) => candidate),
  )
}
