import type { Config } from '../../config/config.ts'
import { fill } from '../../config/prompts.ts'
import type { PromptName } from '../../config/settings.ts'
import { type Attempt, ask, type Question } from '../attempt.ts'
import { readSelection } from '../replies.ts'
import type { Candidate, Selection } from '../trace.ts'
import { leaderOf } from './facts.ts'

export function ruleOf({ select }: Config): PromptName {
  return select.generalised ? 'answerSet' : select.inviteRejection ? 'answerOneOrNone' : 'answerOne'
}

/** The prompts that `answerRuleOf` is made of. */
export function answerPrompts(config: Config, rule: PromptName = ruleOf(config)): PromptName[] {
  return config.select.evidence ? ['weighEvidence', rule] : [rule]
}

export function answerRuleOf(attempt: Attempt, rule?: PromptName): string {
  const { config } = attempt
  const leader = config.select.evidence ? String(leaderOf(attempt).number) : ''
  return answerPrompts(config, rule)
    .map((name) => fill(config.prompts[name], { leader }))
    .join(' ')
}

export async function askForNumber(
  attempt: Attempt,
  candidates: Candidate[],
  question: Pick<Question, 'role' | 'prompt' | 'view' | 'withClean'>,
): Promise<Selection> {
  const { generalised, inviteRejection } = attempt.config.select
  const offered = candidates.map(({ number }) => number)
  const options = [...offered.map(String), ...(generalised || inviteRejection ? ['none'] : [])]
  const reply = await ask(attempt, {
    stage: 'select',
    wants: 'answer',
    ...question,
    ending: { prefix: 'Answer:', options },
  })
  return readSelection(reply, offered, generalised)
}
