import { type Attempt, ask, inParallel } from '../attempt.ts'
import { promptCoordinates } from '../coordinates.ts'
import { fill } from '../prompts.ts'
import { readSelection, readSteps, readYesOrNo } from '../replies.ts'
import type { Candidate, Selection } from '../trace.ts'

const SELECTOR = { stage: 'select', role: 'selector', wants: 'answer' } as const

/** Stage 6. */
export function selectCandidate(attempt: Attempt): Promise<Selection> {
  const { candidates } = attempt.trace
  return attempt.config.select.form === 'single' ? chooseAmong(attempt, candidates) : judgeEach(attempt, candidates)
}

function listed(attempt: Attempt, candidates: Candidate[]): string {
  const lines = candidates.map(({ number, concept, box, description }) => {
    const heading = `Candidate ${number}: ${concept} at ${promptCoordinates(box, attempt.image)}`
    return description === undefined ? heading : `${heading}. ${description.replace(/\s+/g, ' ')}`
  })
  return lines.join('\n') || '(none)'
}

async function chooseAmong(attempt: Attempt, candidates: Candidate[]): Promise<Selection> {
  const { config, query, trace } = attempt
  const { generalised, inviteRejection } = config.select
  const prompt = fill(config.prompts.select, {
    query,
    caption: trace.caption ?? '',
    primary: listed(
      attempt,
      candidates.filter(({ primary }) => primary),
    ),
    others: listed(
      attempt,
      candidates.filter(({ primary }) => !primary),
    ),
    answerRule: config.prompts[generalised ? 'answerSet' : inviteRejection ? 'answerOneOrNone' : 'answerOne'],
  })
  const offered = candidates.map(({ number }) => number)
  const options = [...offered.map(String), ...(generalised || inviteRejection ? ['none'] : [])]
  const reply = await ask(attempt, { ...SELECTOR, prompt, ending: { prefix: 'Answer:', options } })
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
