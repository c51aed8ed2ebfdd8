import { type HTMLAttributes, useId, useState } from 'react'
import type { Image } from '../../../contract/traces.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import type { Box } from '../../../core/geometry/box.ts'
import type { Trace } from '../../../core/pipeline/trace.ts'
import { outcomeOf } from '../../../core/scoring/score.ts'
import { type Result, type Verdict, verdictOf } from '../../../core/scoring/verdict.ts'
import { stepToShow } from './step-boxes.ts'

/** One result on screen. Its image and its texts share which box is lit, by index in `detections`. */
export interface Inspection {
  id: string
  image: Image
  truth: Box[] | null
  result: Result | null
  benchmarkRule: BenchmarkRule | undefined
  verdict: Verdict | null
  lit: { detection: number; from: 'image' | 'text' } | null
  light(detection: number | null, from: 'image' | 'text'): void
  /** Of another system's steps, the one whose boxes are on the image. */
  step: number
  showStep(step: number): void
}

export function useInspection(
  image: Image,
  result: Result | null,
  truth: Box[] | null,
  benchmarkRule = result?.benchmarkRule,
  /** Why the result is not judged by this truth. */
  unscored?: string,
): Inspection {
  const [lit, setLit] = useState<Inspection['lit']>(null)
  const [chosenStep, showStep] = useState<number>()
  const verdict = result && verdictOf(result, unscored ? null : truth)
  if (verdict && unscored) verdict.sentence += ` It is not scored, since ${unscored}.`
  return {
    id: useId(),
    step: chosenStep ?? stepToShow(result, truth, verdict?.score?.correct === false),
    showStep,
    image,
    truth,
    result,
    benchmarkRule,
    verdict,
    lit,
    light: (detection, from) => setLit(detection === null ? null : { detection, from }),
  }
}

export function resultOf(trace: Trace): Result {
  return { outcome: outcomeOf(trace), prediction: trace.prediction, trace }
}

/** Props that tie an element to a box: pointing at either, or focusing the element, lights both. */
export function tiedTo(inspection: Inspection, detection: number): HTMLAttributes<HTMLElement> & { 'data-lit'?: true } {
  const on = (): void => inspection.light(detection, 'text')
  const off = (): void => inspection.light(null, 'text')
  return {
    onPointerEnter: on,
    onPointerLeave: off,
    onFocus: ({ target }) => target.matches(':focus-visible') && on(),
    onBlur: off,
    'data-lit': inspection.lit?.detection === detection || undefined,
  }
}

/** Marks the row that `reveal` goes to. */
export function rowOf(inspection: Inspection, detection: number): { 'data-row': string } {
  return { 'data-row': `${inspection.id}${detection}` }
}

/** Scrolls to a box's last row, which says the most about it, and focuses it. */
export function reveal(inspection: Inspection, detection: number): void {
  const row = [...document.querySelectorAll(`[data-row="${rowOf(inspection, detection)['data-row']}"]`)].at(-1)
  row?.closest('details')?.setAttribute('open', '')
  row?.scrollIntoView({ block: 'nearest' })
  row?.querySelector('button')?.focus({ preventScroll: true })
}
