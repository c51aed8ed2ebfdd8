import { areaFraction, type Box, type Size } from '../geometry/box.ts'
import { polygonOfBox } from '../geometry/outline.ts'
import { type Transform, toCopy } from '../geometry/transform.ts'
import { wordsOf } from '../language/words.ts'
import { randomFor, seededShuffle } from '../random.ts'
import type { Segmentation } from '../sample.ts'
import { englishAmong, isListed } from './english.ts'
import { mirrored } from './mirror.ts'
import { isSkipped, type Skipped } from './skips.ts'
import { subjectsAmong } from './subjects.ts'
import { withTypos } from './typos.ts'

export const PROBE_NAMES = [
  'mirror',
  'pad',
  'typos',
  'paraphrase',
  'shuffle',
  'noun-only',
  'no-words',
  'blank',
  'erase',
] as const
export type ProbeName = (typeof PROBE_NAMES)[number]

/** A labelled sample, as a probe needs it. */
export interface Probed {
  id: string
  image: string
  size: Size
  expression: string
  truth: Box[]
  segmentation: Segmentation | null
  /** A chat model's other wording. */
  paraphrase?: string | undefined
}

export interface Derived extends Pick<Probed, 'size' | 'expression' | 'truth' | 'segmentation'> {
  /** Null where the image stays as it is. */
  transform: Transform | null
}

/** What all of a dataset's expressions tell of its language. */
export interface Language {
  isEnglish(expression: string): boolean
  isWord(word: string): boolean
  subjectOf(expression: string): string | undefined
}

/** So many expressions tell as much as all would. */
const ENOUGH = 30_000

export function languageOf(all: readonly string[]): Language {
  const step = Math.ceil(all.length / ENOUGH)
  const expressions = all.filter((_, at) => at % step === 0)
  const words = new Set(expressions.flatMap(wordsOf))
  return {
    isEnglish: englishAmong(expressions),
    isWord: (word) => words.has(word) || isListed(word),
    subjectOf: subjectsAmong(expressions),
  }
}

type Change = Partial<Pick<Derived, 'expression' | 'transform'>>

interface Probe {
  label: string
  /** What it changes. */
  does: string
  /** What a model that grounds well does under it. */
  expected: string
  keepsMeaning?: true
  keepsImage?: true
  /** It reads the expression by English word lists. */
  needsEnglish?: true
  /** Without a target there is nothing to take away. */
  needsTarget?: true
  change(sample: Probed, seed: number, language: Language): Change | Skipped
}

const reworded = (made: string | Skipped): Change | Skipped => (isSkipped(made) ? made : { expression: made })

/** Each side grows by this share. */
const PADDING = 0.4
/** Of the room that the ground gives, at most this share lies on the image's near side. */
const OFF_CENTRE = 0.2
const FRAME =
  /\b(?:edges?|corners?|borders?|cent(?:er|re)\w*|central|middle|mid|frame|picture|pic|photo\w*|image|screen|cut ?off|cropped|o ?clock|\d+ ?o ?clock)\b/
/** Of the image. Over this, too little is left to paint with or to choose from. */
const MOST = 0.5

export const PROBES: Record<ProbeName, Probe> = {
  mirror: {
    label: 'Mirror',
    does: 'Turns the image left to right, with the ground truth and the side words',
    expected: 'keeps its answer',
    keepsMeaning: true,
    needsEnglish: true,
    change({ expression }) {
      const made = mirrored(expression)
      return isSkipped(made) ? made : { expression: made, transform: { kind: 'mirror' } }
    },
  },
  pad: {
    label: 'Pad',
    does: 'Puts the image off centre on a larger grey ground',
    expected: 'keeps its answer',
    keepsMeaning: true,
    needsEnglish: true,
    change({ expression, image, size }, seed) {
      if (FRAME.test(wordsOf(expression).join(' '))) return { skip: 'frame' }
      // By the image, so that its expressions share one copy.
      const random = randomFor(seed, 'pad', image)
      const place = (side: number): [offset: number, ground: number] => {
        const [room, near] = [Math.round(side * PADDING), random() * OFF_CENTRE]
        return [Math.round(room * (random() < 0.5 ? near : 1 - near)), Math.round(side) + room]
      }
      const [[left, width], [top, height]] = [place(size.width), place(size.height)]
      return { transform: { kind: 'pad', left, top, width, height } }
    },
  },
  typos: {
    label: 'Typos',
    does: 'Makes one or two slips of the keyboard',
    expected: 'keeps its answer',
    keepsMeaning: true,
    keepsImage: true,
    change: ({ expression, id }, seed, { isWord }) =>
      reworded(withTypos(expression, randomFor(seed, 'typos', id), isWord)),
  },
  paraphrase: {
    label: 'Paraphrase',
    does: 'Has a chat model say the same in other words',
    expected: 'keeps its answer',
    keepsMeaning: true,
    keepsImage: true,
    change: ({ expression, paraphrase }) =>
      paraphrase && !isSame(paraphrase, expression) ? { expression: paraphrase } : { skip: 'no-paraphrase' },
  },
  shuffle: {
    label: 'Shuffle',
    does: 'Changes the order of the words',
    expected: 'gets worse where order matters',
    keepsImage: true,
    change: ({ expression, id }, seed) => reworded(shuffled(expression, randomFor(seed, 'shuffle', id))),
  },
  'noun-only': {
    label: 'Noun only',
    does: 'Keeps the subject alone',
    expected: 'gets worse',
    keepsImage: true,
    needsEnglish: true,
    needsTarget: true,
    change({ expression }, _seed, { subjectOf }) {
      const subject = subjectOf(expression)
      if (!subject) return { skip: 'no-subject' }
      return isSame(subject, expression.replace(/^\s*(?:the|an?) /i, ''))
        ? { skip: 'subject-alone' }
        : { expression: subject }
    },
  },
  'no-words': {
    label: 'No words',
    does: 'Asks for "the object"',
    expected: 'falls to chance',
    keepsImage: true,
    needsTarget: true,
    change: () => ({ expression: 'the object' }),
  },
  blank: {
    label: 'Blank',
    does: 'Shows a grey image of the same size',
    expected: 'falls to chance',
    needsTarget: true,
    change: () => ({ transform: { kind: 'blank' } }),
  },
  erase: {
    label: 'Erase',
    does: 'Paints the target out, which leaves no target',
    expected: 'changes its answer, or gives none',
    needsTarget: true,
    change: ({ truth, size, segmentation }) =>
      truth.reduce((sum, box) => sum + areaFraction(box, size), 0) > MOST
        ? { skip: 'large-target' }
        : { transform: { kind: 'erase', outline: segmentation ?? truth.map(polygonOfBox) } },
  },
}

const isSame = (a: string, b: string): boolean => wordsOf(a).join(' ') === wordsOf(b).join(' ')

const SHUFFLES = 24

function shuffled(expression: string, random: () => number): string | Skipped {
  // A full stop would mark the word that was last.
  const words = expression
    .replace(/[.!?\s]+$/, '')
    .split(/\s+/)
    .filter((word) => wordsOf(word).length > 0)
  const draw = (): string => seededShuffle(words, random() * 2 ** 32).join(' ')
  // Half of the orders of two words are the old one.
  return Array.from({ length: SHUFFLES }, draw).find((made) => !isSame(made, expression)) ?? { skip: 'one-word' }
}

/** The same sample and seed give the same result in every workspace, so that runs meet the same probe. */
export function deriveSample(name: ProbeName, sample: Probed, seed: number, language: Language): Derived | Skipped {
  const probe = PROBES[name]
  if (probe.needsTarget && sample.truth.length === 0) return { skip: 'no-target' }
  if (probe.needsEnglish && !language.isEnglish(sample.expression)) return { skip: 'not-english' }
  const change = probe.change(sample, seed, language)
  if (isSkipped(change)) return change
  const { expression = sample.expression, transform = null } = change
  const { size, box, outline } = toCopy(transform, sample.size)
  if (transform?.kind === 'erase') return { expression, transform, size, truth: [], segmentation: null }
  const segmentation = sample.segmentation && (transform ? outline(sample.segmentation) : sample.segmentation)
  return { expression, transform, size, truth: sample.truth.map(box), segmentation }
}
