import { type Correction, NO_CORRECTION } from '../../../contract/annotate.ts'
import type { AuditItem } from '../../../contract/audit.ts'
import type { LabelVerdict } from '../../../core/audit/verdicts.ts'
import { type Box, bestIou, iou, SAME_OBJECT } from '../../../core/geometry/box.ts'
import { roundBox } from '../../../core/geometry/edit-box.ts'
import { extentOf } from '../../../core/geometry/viewport.ts'
import { focusSoon, useKept, useToast } from '../../ui/index.ts'
import { type Editing, focusBox } from '../../viewer/BoxEditor.tsx'
import { isSameTruth } from '../annotate/use-label.ts'
import type { Offer } from './offers.ts'

/** The verdicts that need a fix. */
type Mending = Exclude<LabelVerdict, 'fine' | 'drop'>

interface Draft {
  mending: Mending | null
  correction: Correction
  reason: string
}

export interface Verdicting extends Draft {
  editing: Editing | undefined
  choose(verdict: LabelVerdict): unknown
  take(offer: Offer): unknown
  addBox(): unknown
  reword(expression: string): void
  explain(reason: string): void
  /** Gives the verdict as it stands on the screen. */
  confirm(): void
  cancel(): void
}

/** An answer there is right anyway. */
const ON_THE_LABEL = 0.8

const UNCHANGED: Record<Mending, string> = {
  'wrong-box': 'The box is as it was. Move it, draw another, or take one by its key.',
  'wrong-words': 'Give the box other words first.',
  ambiguous: 'Add another object that fits the words. If there are too many, drop the sample.',
}

/** One reviewer's verdict on one source label, in the making. It outlives a reload. */
export function useVerdict(
  item: AuditItem,
  given: Pick<Draft, 'correction' | 'reason'>,
  judge: (correction: Correction, reason: string) => void,
): Verdicting {
  const toast = useToast()
  const [kept, keep] = useKept<Draft>(`verdict ${item.sampleId}`)
  const { mending = null, reason = given.reason } = kept ?? {}
  const correction = kept?.mending ? kept.correction : given.correction
  const draft = { mending, correction, reason }
  const change = (fix: Partial<Correction>): void => keep({ ...draft, correction: { ...correction, ...fix } })
  const also = correction.also ?? []

  function give(fix: Partial<Correction>): void {
    keep(null)
    judge({ ...NO_CORRECTION, ...fix }, reason)
  }

  function confirm(): void {
    const words = correction.expression?.trim()
    const truth = isSameTruth(correction.truth, item.truth) && mending ? null : correction.truth
    const fix = {
      ...correction,
      truth,
      origin: truth && correction.origin,
      expression: words && words !== item.expression ? words : null,
      also: also.length > 0 ? also : null,
    }
    const mended = { 'wrong-box': fix.truth, 'wrong-words': fix.expression, ambiguous: fix.also }
    if (mending && !mended[mending]) toast(UNCHANGED[mending])
    else give(fix)
  }

  function choose(verdict: LabelVerdict): unknown {
    if (verdict === 'fine' || verdict === 'drop') return give({ excluded: verdict === 'drop' })
    // A verdict replaces the earlier one, and starts from its fix. Only the fixes of one go add up.
    const base = mending ? correction : NO_CORRECTION
    const { truth, origin, expression, also } = given.correction
    const start = {
      'wrong-box': base.truth ? {} : { truth: truth ?? item.truth, origin },
      'wrong-words': { expression: base.expression ?? expression ?? item.expression },
      ambiguous: { also: base.also ?? also },
    }[verdict]
    const started = { ...base, ...start }
    keep({ mending: verdict, correction: started, reason })
    if (verdict === 'wrong-words') return focusSoon('.audit-words input')
    return started[verdict === 'ambiguous' ? 'also' : 'truth']?.length ? focusBox() : undefined
  }

  function take({ boxes, origin }: Offer): unknown {
    const isAmong = (others: readonly Box[]) => (box: Box) => others.some((other) => iou(box, other) >= SAME_OBJECT)
    if (boxes.length === 0) return toast('That run gave no box to take.')
    if (mending === 'ambiguous') {
      if (boxes.every((box) => bestIou(correction.truth ?? item.truth, box) > ON_THE_LABEL))
        return toast('That box is on the label already.')
      const others = also.filter((box) => !isAmong(boxes)(box))
      change({ also: others.length < also.length ? others : [...also, ...boxes] })
      return others.length < also.length ? undefined : focusBox()
    }
    if (!mending) return isSameTruth(boxes, item.truth) ? give({}) : give({ truth: boxes, origin })
    keep({ mending: 'wrong-box', correction: { ...correction, truth: boxes, origin }, reason })
    return focusBox()
  }

  const editing: Editing | undefined =
    mending === 'wrong-box'
      ? { boxes: correction.truth ?? [], onChange: (truth) => change({ truth, origin: 'drawn' }), onAccept: confirm }
      : mending === 'ambiguous'
        ? { boxes: also, onChange: (boxes) => change({ also: boxes }), onAccept: confirm }
        : undefined

  function addBox(): unknown {
    const { width, height } = item.size ?? extentOf(item.truth)
    const middle = roundBox({ x1: width / 3, y1: height / 3, x2: (2 * width) / 3, y2: (2 * height) / 3 })
    editing?.onChange([...editing.boxes, middle])
    return focusBox()
  }

  return {
    ...draft,
    editing,
    choose,
    take,
    addBox,
    reword: (expression) => change({ expression }),
    explain: (typed) => keep({ ...draft, reason: typed }),
    confirm,
    cancel: () => keep({ ...draft, mending: null }),
  }
}
