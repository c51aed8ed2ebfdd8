import { examples, formatDecimal, formatPercent } from '../format.ts'
import { area, type Box, clip, iou, SAME_OBJECT, type Size } from '../geometry/box.ts'
import { parseExpression } from '../language/expression.ts'
import { wordsOf } from '../language/words.ts'
import { type Answers, type Coalition, overlapWith, Voters } from './votes.ts'

// Each sign of a wrong label adds to the log-odds of that, and says why in words. The amounts are judged, not fitted.

export interface Audited {
  image: number
  expression: string
  truth: Box[]
  size: Size | null
  answers: Answers
}

export interface Suspicion {
  /** From 0 to 1. It orders the labels, and is no calibrated chance. */
  score: number
  /** Empty where nothing speaks against the label. */
  reasons: string[]
}

interface Sign {
  weight: number
  reason?: string
}

const PRIOR = -3
/** An answer that overlaps the label by more than this is probably on its object, and only draws it otherwise. */
const SAME_THING = 0.3
const LOOSE_SHARE = 0.4
const OTHER_WORDS_RIGHT = 2
const SAME_WORDS_TWICE = 2.5
const NOBODY_RIGHT = 0.5
const WRONG_SIDE = 2
const RIVAL_ON_SIDE = 0.7
/** A box is on the wrong side once its centre is this share of the width past the middle. */
const PAST_MIDDLE = 0.1
const OUTVOTED = 0.4
const IMPOSSIBLE = 20
/** Real boxes pass their image's edge by a rounding. */
const MOSTLY_INSIDE = 0.9

function ofGeometry({ truth, size }: Audited): Sign[] {
  if (truth.some((box) => area(box) === 0)) return [{ weight: IMPOSSIBLE, reason: 'The box has no area.' }]
  const inside = size ? Math.min(1, ...truth.map((box) => area(clip(box, size)) / area(box))) : 1
  if (inside >= MOSTLY_INSIDE) return []
  const reason = `${inside > 0 ? `${formatPercent(1 - inside, 0)} of the` : 'The'} box lies outside the image.`
  return [{ weight: IMPOSSIBLE, reason }]
}

const isOn = (a: readonly Box[], b: readonly Box[], least: number): boolean =>
  a.length === b.length && a.every((box) => b.some((other) => iou(box, other) >= least))

/** What the runs and the image's other samples have to say of one label. */
interface Hearing {
  support: number
  rival: Coalition | null
  /** A sample of the same object by whose other words the runs do find it. */
  found: Audited | undefined
}

function ofVotes(sample: Audited, { support, rival, found }: Hearing, names: readonly string[]): Sign[] {
  const { answers, truth } = sample
  const isUnsupported = support === 0 && answers.some(Boolean)
  if (!rival)
    return [isUnsupported ? { weight: NOBODY_RIGHT, reason: 'No run gave a box for it.' } : { weight: -support }]
  const who = examples(rival.runs.map((run) => names[run] as string))
  const overlap = overlapWith(rival.boxes, truth)
  const isSeveral = rival.runs.length > 1
  // Runs that draw the label's box when asked in other words do not mean it by a different one.
  const isLoose = overlap > SAME_THING && !found
  const chose = isLoose
    ? `${isSeveral ? 'agree on' : 'gives'} another box around much the same place (IoU ${formatDecimal(overlap)})`
    : `${isSeveral ? 'agree on' : 'chose'} ${truth.length === 0 ? 'an object, where the label has none' : 'another object'}`
  const right = answers.flatMap((answer, run) => (answer?.isRight ? (names[run] as string) : []))
  const rest = right.length > 0 ? `, though ${examples(right)} found the label's` : ''
  const signs = [
    { weight: rival.weight * (isLoose ? LOOSE_SHARE : 1), reason: `${who} ${chose}${rest}.` },
    ...(found ? [{ weight: OTHER_WORDS_RIGHT, reason: `Asked “${found.expression}”, runs do find this box.` }] : []),
    { weight: isUnsupported ? NOBODY_RIGHT : -support },
  ]
  // A poor run that good ones outvote makes no suspect.
  return rival.weight < OUTVOTED * support ? signs.map(({ weight }) => ({ weight })) : signs
}

function ofNamesakes(sample: Audited, namesakes: readonly Audited[]): Sign[] {
  return namesakes.some((other) => other !== sample && !isOn(other.truth, sample.truth, 0.5))
    ? [{ weight: SAME_WORDS_TWICE, reason: 'The same words are given to another object of this image.' }]
    : []
}

/** 1 for right and -1 for left, where the words put the target itself on one side. */
function sideOf(expression: string): number {
  if (!/left|right/i.test(expression)) return 0
  const { directions, order, relation } = parseExpression(expression)
  if (order || relation || directions.includes('middle')) return 0
  return Number(directions.includes('right')) - Number(directions.includes('left'))
}

function ofSide({ expression, truth, size }: Audited, rival: Coalition | null): Sign[] {
  const [box] = truth
  if (!box || truth.length > 1 || !size) return []
  const placeOf = ({ x1, x2 }: Box): number => (x1 + x2) / 2 / size.width - 0.5
  // Most boxes need no parsing of their words.
  const side = rival || Math.abs(placeOf(box)) > PAST_MIDDLE ? sideOf(expression) : 0
  if (side === 0) return []
  const [said, found] = side > 0 ? ['right', 'left'] : ['left', 'right']
  const further = rival?.boxes[0] ? side * (placeOf(rival.boxes[0]) - placeOf(box)) : 0
  return [
    ...(side * placeOf(box) < -PAST_MIDDLE
      ? [{ weight: WRONG_SIDE, reason: `The words say “${said}”, and the box is on the ${found}.` }]
      : []),
    { weight: Math.abs(further) > PAST_MIDDLE ? Math.sign(further) * RIVAL_ON_SIDE : 0 },
  ]
}

/** How likely each label is to be wrong, in the samples' order. `names` are those of the runs. */
export function suspicionsOf(samples: readonly Audited[], names: readonly string[]): Suspicion[] {
  const voters = new Voters(
    names.length,
    samples.map(({ answers }) => answers),
  )
  const byImage = Map.groupBy(samples, ({ image }) => image)
  const keys = samples.map(({ image, expression }) => `${image} ${wordsOf(expression).join(' ') || expression}`)
  const byWords = Map.groupBy(samples, (_, at) => keys[at])
  return samples.map((sample, at) => {
    const namesakes = byWords.get(keys[at]) ?? []
    const rival = voters.against(sample.answers)
    const findsIt = (other: Audited): boolean =>
      isOn(other.truth, sample.truth, SAME_OBJECT) &&
      !namesakes.includes(other) &&
      voters.forLabel(other.answers) > (voters.against(other.answers)?.weight ?? 0)
    // That runs find the object by other words tells something only where they do not by these.
    const found = rival && sample.truth.length > 0 ? byImage.get(sample.image)?.find(findsIt) : undefined
    const signs = [
      ...ofGeometry(sample),
      ...ofVotes(sample, { support: voters.forLabel(sample.answers), rival, found }, names),
      ...ofNamesakes(sample, namesakes),
      ...ofSide(sample, rival),
    ]
    const odds = signs.reduce((sum, { weight }) => sum + weight, PRIOR)
    return { score: 1 / (1 + Math.exp(-odds)), reasons: signs.flatMap(({ reason }) => reason ?? []) }
  })
}
