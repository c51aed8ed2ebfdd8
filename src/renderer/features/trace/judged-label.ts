import type { Label } from '../../../contract/annotate.ts'
import type { SampleDetail } from '../../../contract/traces.ts'
import type { Box } from '../../../core/geometry/box.ts'
import { type LabelSet, scoreReadings } from '../../../core/scoring/labels.ts'

export interface JudgedLabel {
  expression: string
  /** Of an ambiguous label, the reading that the result is scored on. */
  truth: Box[] | null
  /** Its other readings. */
  rivals: Box[]
  /** Why the result has no score under this label, where it has one to be scored against. */
  unscored: string | undefined
}

/** A sample's label as its result is judged by it. `label` may hold edits that are not saved yet. */
export function judgedLabel({ source, result }: SampleDetail, label: Label, labels: LabelSet): JudgedLabel {
  const { expression, truth, also, excluded } = labels === 'source' ? { ...source, also: [], excluded: false } : label
  const asked = result?.asked ?? source.expression
  const reading = result && truth ? scoreReadings(result, truth, also).truth : truth
  const rivals = [...(truth ?? []), ...also].filter((box) => !reading?.includes(box))
  const unscored = excluded ? 'the sample is dropped' : asked === expression ? undefined : `it was asked “${asked}”`
  return { expression, truth: reading, rivals, unscored }
}
