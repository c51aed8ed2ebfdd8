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
  /** What shows a fault: a loss of accuracy, answers that move or that stay, or accuracy above chance. */
  sign?: 'loss' | 'moving' | 'staying' | 'above-chance' | undefined
}

/** From this share of unchanged answers on, a model makes little use of what was taken away. */
const NEARLY_ALL = 0.85
/** Clearly under this share, answers are unsteady even where as many turn right as wrong. */
export const MOST = 2 / 3
/** A gap in accuracy under this is no more than a small one. */
const SMALL_GAP = 0.1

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
  if (figures.samples === 0) return { reading: 'unclear', sentence: 'No sample has been answered under this probe.' }
  const [reading, rest, sign] = name === 'erase' ? erased(figures) : changed(name, figures)
  return { reading, sentence: `${OPENINGS[name]}${rest}.`, sign }
}

type Conclusion = [reading: ProbeReading, restOfSentence: string, sign?: Said['sign']]

function changed(name: ProbeName, figures: ProbeFigures): Conclusion {
  const { accuracy, sourceAccuracy, sameAnswer, sameInterval, interval, chance, accuracyInterval } = figures
  const same = `it gives the same box for ${whole(sameAnswer)} of samples`
  const fromTo = `from ${whole(sourceAccuracy)} to ${whole(accuracy)}`
  const falls = interval !== null && interval[1] < 0
  const stays = (sameAnswer ?? 0) >= NEARLY_ALL && (sameInterval?.[0] ?? 0) > 0.5
  const doubt = interval && interval[0] > 0 ? '' : ', which could be chance'
  const level = accuracy === sourceAccuracy ? `is ${whole(accuracy)} as before` : `goes ${fromTo}${doubt}`
  const unclear: Conclusion = ['unclear', ` ${same}, and accuracy ${level}`]
  if (PROBES[name].keepsMeaning) {
    if (falls) return ['brittle', ` ${same} and accuracy falls ${fromTo}, so ${BRITTLE[name]}`, 'loss']
    if ((sameInterval?.[1] ?? 1) < MOST) return ['brittle', ` ${same}, so ${BRITTLE[name]}`, 'moving']
    const holds = stays && (interval?.[0] ?? -1) > -SMALL_GAP
    return holds ? ['sound', ` ${same}, with no clear loss of accuracy`] : unclear
  }
  const [unused, used] = USES[name] as [string, string]
  if (stays) return ['shortcut', ` ${same}, so ${unused}`, 'staying']
  const floor =
    chance && ['no-words', 'blank'].includes(name)
      ? `, where ${BASELINES[chance.name]} gives ${whole(chance.accuracy)}`
      : ''
  const byChance = chance?.accuracy ?? 1
  if (floor && (accuracyInterval?.[0] ?? 0) > byChance && (accuracy ?? 0) >= byChance + SMALL_GAP) {
    const cue = name === 'blank' ? 'the words alone often tell it where' : 'the image alone often tells it which'
    return ['shortcut', ` it is still right for ${whole(accuracy)}${floor}, so ${cue}`, 'above-chance']
  }
  return falls ? ['sound', `, accuracy falls ${fromTo}${floor}, so ${used}`] : unclear
}

/** Only a right answer is about the target, so only that has to change. */
function erased({ sameWhereRight, noAnswer }: ProbeFigures): Conclusion {
  const { accuracy: kept, interval } = sameWhereRight
  const none = noAnswer ? `gives no box for ${whole(noAnswer)} of all samples` : 'always gives a box'
  if (kept === null) return ['unclear', ` it ${none}, and it had none of these samples right before`]
  const keeps = ` it keeps its box for ${whole(kept)} of the samples that it had right`
  if (interval && interval[0] > 0.5)
    return ['shortcut', `${keeps}, so its answer does not rest on seeing the target`, 'staying']
  return [interval && interval[1] < 0.5 ? 'sound' : 'unclear', `${keeps}, and ${none}`]
}
