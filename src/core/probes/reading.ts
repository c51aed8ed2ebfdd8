import { formatPercent } from '../format.ts'
import { BASELINES } from './baselines.ts'
import type { ProbeFigures } from './figures.ts'
import { PROBES, type ProbeName } from './probes.ts'

/** What a probe shows of a model. A conclusion is drawn only where the intervals bear it. */
export const PROBE_READINGS = {
  sound: 'As it should',
  brittle: 'Brittle',
  shortcut: 'Shortcut',
  unclear: 'Unclear',
} as const
export type ProbeReading = keyof typeof PROBE_READINGS

export interface Said {
  reading: ProbeReading
  sentence: string
}

/** From this share of unchanged answers on, a model makes little use of what was taken away. */
const NEARLY_ALL = 0.85
/** A drop that may be larger than this has not been ruled out. */
const SMALL_DROP = 0.1

const OPENINGS: Record<ProbeName, string> = {
  mirror: 'With the image and the side words mirrored',
  pad: 'With the image off centre on a larger ground',
  typos: 'With a typo or two',
  paraphrase: 'In other words of the same meaning',
  shuffle: 'With the words shuffled',
  'noun-only': 'With the noun alone',
  'no-words': 'Asked only for "the object"',
  blank: 'Shown a blank image',
  erase: 'With the target painted out',
}

const BRITTLE: Partial<Record<ProbeName, string>> = {
  mirror: 'it treats the two sides differently',
  pad: 'it leans on the framing',
  typos: 'it depends on spelling',
  paraphrase: 'it depends on the wording',
}

/** What follows where the answers stay, and where accuracy falls. */
const USES: Partial<Record<ProbeName, [stays: string, falls: string]>> = {
  shuffle: ['it makes little use of word order', 'it reads the words in their order'],
  'noun-only': ['it makes little use of the other words', 'it uses the other words'],
  'no-words': ['it hardly reads the expression', 'it reads the expression'],
  blank: ['it hardly looks at the image', 'it looks at the image'],
}

const whole = (share: number | null): string => formatPercent(share, 0)

export function readingOf(name: ProbeName, figures: ProbeFigures): Said {
  const { samples, accuracy, sourceAccuracy, sameAnswer, sameInterval, interval, chance, accuracyInterval } = figures
  const say = (reading: ProbeReading, rest: string): Said => ({ reading, sentence: `${OPENINGS[name]}${rest}.` })
  if (samples === 0) return { reading: 'unclear', sentence: 'No sample has been answered under this probe.' }
  if (name === 'erase') return say(...erased(figures))

  const same = `it gives the same box for ${whole(sameAnswer)} of samples`
  const moves = `accuracy falls from ${whole(sourceAccuracy)} to ${whole(accuracy)}`
  const falls = interval !== null && interval[1] < 0
  const stays = (sameAnswer ?? 0) >= NEARLY_ALL && (sameInterval?.[0] ?? 0) > 0.5
  const unclear = say(
    'unclear',
    ` ${same}, and accuracy goes from ${whole(sourceAccuracy)} to ${whole(accuracy)}, which ${interval && interval[0] > 0 ? 'is a gain' : 'could be chance'}`,
  )
  if (PROBES[name].keepsMeaning) {
    if (falls) return say('brittle', ` ${same} and ${moves}, so ${BRITTLE[name]}`)
    const holds = stays && (interval?.[0] ?? -1) > -SMALL_DROP
    return holds ? say('sound', ` ${same}, with no clear loss of accuracy`) : unclear
  }
  const [unused, used] = USES[name] as [string, string]
  if (stays) return say('shortcut', ` ${same}, so ${unused}`)
  if (!falls) return unclear
  if (!chance || !['no-words', 'blank'].includes(name)) return say('sound', `, ${moves}, so ${used}`)
  const floor = `${BASELINES[chance.name]} gives ${whole(chance.accuracy)}`
  if ((accuracyInterval?.[0] ?? 0) <= chance.accuracy) return say('sound', `, ${moves}, where ${floor}, so ${used}`)
  const cue = name === 'blank' ? 'the words alone often tell it where' : 'the image alone often tells it which'
  return say('shortcut', ` it is still right for ${whole(accuracy)}, where ${floor}, so ${cue}`)
}

/** Only a right answer is about the target, so only that has to change. */
function erased({ sameWhereRight, noAnswer }: ProbeFigures): [ProbeReading, string] {
  const { accuracy: kept, interval } = sameWhereRight
  const none = noAnswer ? `gives no box for ${whole(noAnswer)} of all samples` : 'always gives a box'
  if (kept === null) return ['unclear', ` it ${none}, and it had none of these samples right before`]
  const keeps = ` it keeps its box for ${whole(kept)} of the samples that it had right`
  if (interval && interval[0] > 0.5) return ['shortcut', `${keeps}, so its answer does not rest on seeing the target`]
  return [interval && interval[1] < 0.5 ? 'sound' : 'unclear', `${keeps}, and ${none}`]
}
