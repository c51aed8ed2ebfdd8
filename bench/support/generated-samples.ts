import { emptyTrace } from '../../src/core/pipeline/trace.ts'

export const IMAGE = { width: 640, height: 480 }

const NOUNS = 'man woman dog cat chair car bus pizza bowl giraffe zebra couch laptop cup bike horse'.split(' ')
const COLOURS = 'red blue white black green brown'.split(' ')
const TAILS = [
  '',
  '',
  'on the left',
  'on the right',
  'in front',
  'second from left',
  'next to the person holding a bag',
]
const FILLER = 'the a of and with is in on near stands wearing behind small large wooden bright partly visible'.split(
  ' ',
)
const CANDIDATES = 5

const pick = (items, random) => items[Math.floor(random() * items.length)]

function randomBox(random) {
  const [width, height] = [90 + random() * 260, 90 + random() * 240].map(Math.round)
  const [x1, y1] = [random() * (IMAGE.width - width), random() * (IMAGE.height - height)].map(Math.round)
  return { x1, y1, x2: x1 + width, y2: y1 + height }
}

/** Common words, a noun, a colour and one of 5,000 rare words. */
function sentence(random) {
  const common = Array.from({ length: 12 }, () => pick(FILLER, random)).join(' ')
  return `A ${pick(COLOURS, random)} ${pick(NOUNS, random)} ${common} term${Math.floor(random() * 5000)}.`
}

export function generateSample(random) {
  const noun = pick(NOUNS, random)
  return {
    expression: [random() < 0.4 && pick(COLOURS, random), noun, pick(TAILS, random)].filter(Boolean).join(' '),
    category: `${noun} ${Math.floor(random() * 5)}`,
    truth: randomBox(random),
    // What the models said is drawn once, as runs that share their descriptions would have it.
    texts: Array.from({ length: CANDIDATES + 2 }, () => sentence(random)),
  }
}

/** A trace of the paper's method, whose selector picks the best candidate with the probability `skill`. */
export function generateTrace({ expression, truth, texts }, skill, random) {
  const slip = Math.round(random() ** 3 * 0.6 * (truth.x2 - truth.x1))
  const boxes = [{ ...truth, x1: truth.x1 + slip }, ...Array.from({ length: CANDIDATES + 2 }, () => randomBox(random))]
  const detections = boxes.map((box, index) => ({
    box,
    score: Math.round(10 + random() * 80) / 100,
    concept: 'object',
    ...(index < CANDIDATES ? { fate: 'primary' } : { fate: 'suppressed', suppressedBy: 1 }),
  }))
  const candidates = detections.slice(0, CANDIDATES).map(({ box, score, concept }, number) => ({
    number,
    detection: number,
    box,
    score,
    concept,
    primary: true,
    description: texts[number],
  }))
  const chosen = random() < 0.01 ? [] : [random() < skill ? 0 : 1 + Math.floor(random() * (CANDIDATES - 1))]
  const steps = random() < 0.02 ? [] : texts.slice(-1)
  const call = {
    stage: 'select',
    role: 'selector',
    model: 'generated',
    prompt: expression,
    thinking: null,
    notes: [],
    promptTokens: 1400,
    completionTokens: 260,
    durationMs: 2400,
    cached: false,
    reply: `${steps.map((step) => `Reasoning Step 1: ${step}\n`)}Answer: ${chosen[0] ?? 'none'}`,
  }
  return {
    ...emptyTrace('paper', expression),
    image: IMAGE,
    caption: texts[CANDIDATES],
    concepts: ['object'],
    threshold: 0.1,
    detections,
    candidates,
    selection: { outcome: chosen.length > 0 ? 'chosen' : 'rejected', chosen, steps },
    prediction: chosen.map((number) => boxes[number]),
    calls: [call],
  }
}
