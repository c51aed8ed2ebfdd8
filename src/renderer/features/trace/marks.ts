import { iou, SAME_OBJECT } from '../../../core/geometry/box.ts'
import { bestFirst } from '../../../core/pipeline/stages/weigh.ts'
import type { Candidate, RawBox, Trace } from '../../../core/pipeline/trace.ts'
import { type Mark, styledBoxes } from '../../viewer/BoxMark.tsx'
import type { Inspection } from './inspection.ts'
import type { Layers } from './LayerBar.tsx'
import { stepBoxesOf } from './step-boxes.ts'

export function isDropped({ fate }: RawBox): boolean {
  return fate === 'too-small' || fate === 'suppressed'
}

const LEADING = 8

/** A ranking can hold dozens of candidates. Only the best few, and the primary ones, are shown unasked. */
export function leadingOf(candidates: Candidate[]): Candidate[] {
  const always = candidates.filter(({ primary, terms }) => primary || !terms)
  const others = bestFirst(candidates.filter((candidate) => !always.includes(candidate)))
  return [...always, ...others.slice(0, Math.max(0, LEADING - always.length))]
}

export function dropReason({ fate, suppressedBy }: RawBox, trace: Trace): string {
  if (fate !== 'suppressed') return fate === 'too-small' ? 'too small' : 'low score'
  return `suppressed by ${trace.candidates.find(({ detection }) => detection === suppressedBy)?.number}`
}

/** The boxes of the layers that are on, from the bottom up. A lit box shows whatever its layer, as does a lost target. */
export function marksOf({ result, truth, verdict, lit, step }: Inspection, layers: Layers): Mark[] {
  const trace = result?.trace
  const isLit = (id: number | undefined): boolean => id !== undefined && lit?.detection === id
  const candidates = trace?.candidates ?? []
  const chosen = candidates.filter(({ number }) => layers.prediction && trace?.selection?.chosen.includes(number))

  const dropped = (trace?.detections ?? []).flatMap((raw, id): Mark[] => {
    if (!trace || raw.fate === 'primary' || raw.fate === 'other') return []
    const isNearest = id === verdict?.dropped
    const label = `${isNearest ? 'Best fit: ' : ''}${dropReason(raw, trace)}`
    const isShown = isNearest || isLit(id) || (layers.dropped && isDropped(raw))
    return isShown ? [{ id, box: raw.box, kind: 'dropped', label }] : []
  })
  const leading = leadingOf(candidates)
  const rivals = (layers.prediction ? (trace?.confidence?.rivals ?? []) : []).map(({ box, hints }): Mark => {
    const candidate = candidates.find((each) => iou(each.box, box) >= SAME_OBJECT)
    const name = candidate ? `Rival ${candidate.number}` : 'Rival'
    return { id: candidate?.detection, box, kind: 'rival', label: [name, ...hints.slice(0, 1)].join(': ') }
  })
  const offered = candidates
    .filter((candidate) => !chosen.includes(candidate) && !rivals.some(({ id }) => id === candidate.detection))
    .filter((candidate) => (layers.candidates && leading.includes(candidate)) || isLit(candidate.detection))
    .map(({ detection: id, box, number }): Mark => ({ id, box, kind: 'candidate', label: `${number}` }))
  const predicted: Mark[] =
    chosen.length > 0
      ? chosen.map(({ detection: id, box, number }) => ({
          id,
          box,
          kind: 'prediction',
          label: `Prediction: ${number}`,
        }))
      : styledBoxes(layers.prediction ? result?.prediction : [], 'prediction', 'Prediction')

  const stepBoxes = stepBoxesOf(trace)
  const litStep = stepBoxes.find(({ id }) => isLit(id))?.step
  const ofStep = stepBoxes
    .filter((each) => each.step === (litStep ?? (layers.candidates && step)))
    .map(
      ({ id, box, number }): Mark => ({
        id,
        box,
        kind: number ? 'candidate' : 'dropped',
        label: `${number ?? 'Crop'}`,
      }),
    )

  const marks: Mark[] = [
    ...ofStep,
    ...dropped,
    ...offered,
    ...rivals,
    ...styledBoxes(layers.truth ? truth : [], 'truth', 'Ground truth'),
    ...predicted,
  ]
  const raw = lit && (trace?.detections[lit.detection] ?? stepBoxes[lit.detection])
  if (!raw) return marks
  const [emphasis, others] = lit.from === 'text' ? (['spotlit', 'dimmed'] as const) : (['lit'] as const)
  const detail = ['concept' in raw ? raw.concept : raw.label, raw.score?.toFixed(2)].filter(Boolean).join(' ')
  return marks.map((mark) => (isLit(mark.id) ? { ...mark, emphasis, detail } : { ...mark, emphasis: others }))
}
