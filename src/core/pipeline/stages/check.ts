import type { Config } from '../../config/config.ts'
import { fill } from '../../config/prompts.ts'
import { type Attempt, record } from '../attempt.ts'
import type { Candidate } from '../trace.ts'
import { term } from './terms.ts'

/** Edition 1's check, by the embedded chat model. A lone finalist needs no check. */
export async function checkFinalists(attempt: Attempt, finalists: Candidate[]): Promise<void> {
  if (finalists.length > 1) for (const candidate of finalists) await checkCandidate(attempt, candidate)
}

/** Checks count as the captioner's calls, as they always have, unless that would bill them at a server's price. */
export function checkRoleOf({ captioner, select }: Config): 'captioner' | 'checker' {
  return captioner.baseUrl && select.evidence ? 'checker' : 'captioner'
}

/** Scores the query against a crop of the candidate. */
async function checkCandidate(attempt: Attempt, candidate: Candidate): Promise<void> {
  const { config, query } = attempt
  const view = { kind: 'crop', box: candidate.box } as const
  const question = fill(config.prompts.checkQuestion, { query })
  const describePrompt = config.prompts.checkDescribe
  const checked = await attempt.models.check({ view, question, describePrompt, phrase: query })
  const reply = `log-odds of yes: ${checked.yesLogOdds.toFixed(2)}\nlog-likelihood of the query: ${checked.phraseLogLikelihood.toFixed(2)}`
  const prompt = `${question}\n${describePrompt}`
  record(
    attempt,
    { stage: 'check', role: checkRoleOf(config), candidate: candidate.number, view, prompt, reply, thinking: null },
    checked,
  )
  candidate.view ??= view
  candidate.terms?.push(
    term(attempt, 'yes', checked.yesLogOdds),
    term(attempt, 'likelihood', checked.phraseLogLikelihood),
  )
}
