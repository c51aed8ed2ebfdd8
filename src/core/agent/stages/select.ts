import { type Attempt, ask, inParallel, type Question } from '../attempt.ts'
import { promptCoordinates } from '../coordinates.ts'
import type { View } from '../ports.ts'
import { fill } from '../prompts.ts'
import { readSelection, readSteps, readYesOrNo } from '../replies.ts'
import type { Candidate, Selection } from '../trace.ts'
import { factsOf, leaderOf } from './facts.ts'

const SELECTOR = { stage: 'select', role: 'selector', wants: 'answer' } as const

/** Stage 6. */
export function selectCandidate(attempt: Attempt): Promise<Selection> {
  const choose = { single: chooseAmong, 'per-candidate': judgeEach, marks: chooseAmongMarks }
  return choose[attempt.config.select.form](attempt, attempt.trace.candidates)
}

function listed(attempt: Attempt, candidates: Candidate[]): string {
  const lines = candidates.map((candidate) => {
    const { number, concept, box, description } = candidate
    const heading = `Candidate ${number}: ${concept} at ${promptCoordinates(box, attempt.image)}`
    const notes = [description?.replace(/\s+/g, ' '), attempt.config.select.evidence && factsOf(attempt, candidate)]
    return [heading, notes.filter(Boolean).join(' ')].filter(Boolean).join('. ')
  })
  return lines.join('\n') || '(none)'
}

function answerRuleOf(attempt: Attempt): string {
  const { prompts, select } = attempt.config
  const rule = prompts[select.generalised ? 'answerSet' : select.inviteRejection ? 'answerOneOrNone' : 'answerOne']
  return select.evidence ? `${fill(prompts.weighEvidence, { leader: String(leaderOf(attempt).number) })} ${rule}` : rule
}

function chooseAmong(attempt: Attempt, candidates: Candidate[]): Promise<Selection> {
  const { config, query, trace } = attempt
  const [primary, others] = [true, false].map((isPrimary) =>
    listed(
      attempt,
      candidates.filter(({ primary }) => primary === isPrimary),
    ),
  ) as [string, string]
  const values = { query, caption: trace.caption ?? '', primary, others, answerRule: answerRuleOf(attempt) }
  return askForNumber(attempt, candidates, { role: 'selector', prompt: fill(config.prompts.select, values) })
}

/** The primary candidates come first, so a box's index is its number. */
function chooseAmongMarks(attempt: Attempt, candidates: Candidate[]): Promise<Selection> {
  const marked = candidates.filter(({ primary }) => primary)
  const values = { query: attempt.query, candidates: listed(attempt, marked), answerRule: answerRuleOf(attempt) }
  const view: View = { kind: 'numbered', boxes: marked.map(({ box }) => box) }
  return askForNumber(attempt, marked, {
    role: 'captioner',
    prompt: fill(attempt.config.prompts.selectMarks, values),
    view,
  })
}

async function askForNumber(
  attempt: Attempt,
  candidates: Candidate[],
  question: Pick<Question, 'role' | 'prompt' | 'view'>,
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
      candidate: listed(attempt, [candidate]),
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
