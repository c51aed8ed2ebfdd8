import { fill } from '../../config/prompts.ts'
import { aspectsOf } from '../../language/aspects.ts'
import { type Attempt, ask, inParallel } from '../../pipeline/attempt.ts'
import type { Oracle } from '../../pipeline/ports.ts'
import type { Candidate } from '../../pipeline/trace.ts'
import { promptCoordinates } from './coordinates.ts'

export function askForCaption(attempt: Attempt): Promise<string> {
  const prompt = attempt.config.prompts.caption
  return ask(attempt, { stage: 'caption', role: 'captioner', wants: 'prose', prompt, view: { kind: 'whole' } })
}

/** Stage 5. `given` holds descriptions that a user wrote, by candidate number. */
export async function describeCandidates(attempt: Attempt, given: Record<number, string> = {}): Promise<void> {
  const { blurSigma, outlineWidth } = attempt.config.describe
  const primary = attempt.trace.candidates.filter((candidate) => candidate.primary)
  await inParallel(attempt, primary, async (branch, candidate) => {
    candidate.view = { kind: 'marked', box: candidate.box, blurSigma, outlineWidth }
    candidate.description = given[candidate.number] ?? (await describe(branch, candidate))
  })
}

async function describe(attempt: Attempt, { number, box, concept, view }: Candidate): Promise<string> {
  const { prompts, describe: settings } = attempt.config
  const aspects = settings.attentive ? aspectsOf(attempt.query).join('; ') : ''
  const coordinates = promptCoordinates(box, attempt.image)
  const prompt = fill(aspects ? prompts.describeAttentive : prompts.describe, { concept, coordinates, aspects })
  const about = { stage: 'describe', wants: 'prose', candidate: number } as const
  const question = { ...about, role: 'captioner', prompt, view } as const
  if (settings.samples === 1) return ask(attempt, question)

  const draws = Array.from({ length: settings.samples }, (_, number) => ({
    number,
    temperature: settings.sampleTemperature,
  }))
  const drawn = await inParallel(attempt, draws, (branch, draw) => ask(branch, { ...question, draw }))
  const descriptions = drawn.map((description, index) => `${index + 1}. ${description}`).join('\n')
  return ask(attempt, { ...about, role: 'reasoner', prompt: fill(prompts.merge, { descriptions }) })
}

/** Replaces the description of the candidate that matches the truth. */
export async function applyOracle(attempt: Attempt, oracle: Oracle): Promise<void> {
  const { config, query, trace } = attempt
  const primary = trace.candidates.filter((candidate) => candidate.primary)
  const target = primary[oracle(primary.map(({ box }) => box)) ?? -1]
  if (!target) {
    trace.notes.push({
      stage: 'describe',
      text: 'Oracle: no described candidate matches the truth, so nothing was replaced.',
    })
    return
  }
  const prompt = fill(config.prompts.oracleDescribe, { query, caption: trace.caption ?? '' })
  target.description =
    config.oracle === 'query'
      ? query
      : await ask(attempt, { stage: 'describe', role: 'reasoner', wants: 'prose', candidate: target.number, prompt })
  trace.notes.push({
    stage: 'describe',
    text: `Oracle: the description of candidate ${target.number} comes from the expression.`,
  })
}
