import { fill } from '../../config/prompts.ts'
import { type Attempt, ask, inParallel } from '../../pipeline/attempt.ts'
import { readSteps, readYesOrNo } from '../../pipeline/replies.ts'
import { factsOf } from '../../pipeline/stages/facts.ts'
import { answerRuleOf, askForNumber } from '../../pipeline/stages/select.ts'
import type { Candidate, Selection } from '../../pipeline/trace.ts'
import { promptCoordinates } from './coordinates.ts'

const SELECTOR = { stage: 'select', role: 'selector', wants: 'answer' } as const

/** Stage 6. */
export function selectCandidate(attempt: Attempt): Promise<Selection> {
  const choose = attempt.config.select.form === 'per-candidate' ? judgeEach : chooseAmong
  return choose(attempt, attempt.trace.candidates)
}

function listCandidates(attempt: Attempt, candidates: Candidate[]): string {
  const lines = candidates.map((candidate) => {
    const { number, concept, box, description } = candidate
    const heading = `Candidate ${number}: ${concept} at ${promptCoordinates(box, attempt.image)}`
    const notes = [description?.replace(/\s+/g, ' '), attempt.config.select.evidence && factsOf(attempt, candidate)]
    return [heading, notes.filter(Boolean).join(' ')].filter(Boolean).join('. ')
  })
  return lines.join('\n') || '(none)'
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
