import type { ReactNode } from 'react'
import {
  BOX_CONVENTIONS,
  CONVENTIONS,
  FAMILIES,
  QWEN_MAX_PIXELS,
  takesMaxPixels,
} from '../../../core/answers/conventions.ts'
import type { AnswerRules } from '../../../core/answers/read-answer.ts'
import { NumberField, Select } from '../../ui/index.ts'
import './settings.css'

const CONVENTION_OPTIONS = BOX_CONVENTIONS.toSorted((a, b) => Number(b in FAMILIES) - Number(a in FAMILIES)).map(
  (id) => ({ id, label: CONVENTIONS[id].title, description: CONVENTIONS[id].rule }),
)
const BOX_CHOICES = [
  { id: 'usual', label: 'The usual one', description: 'The first of a list, or the last in prose' },
  { id: 'first', label: 'The first' },
  { id: 'last', label: 'The last' },
  { id: 'all', label: 'All of them' },
] as const

interface Props<Rules> {
  value: Rules
  /** What holds with no convention chosen, where that is allowed. */
  undeclared?: string
  onChange(rules: Rules): void
}

/** How a model's answers are read: the same for an import, the direct method and an agent. */
export function AnswerFields<Rules extends AnswerRules>({ value, undeclared, onChange }: Props<Rules>): ReactNode {
  return (
    <>
      <div className="field-pair">
        <Select
          label="Box convention"
          options={[...(undeclared ? [{ id: 'none' as const, label: undeclared }] : []), ...CONVENTION_OPTIONS]}
          value={value.box ?? 'none'}
          onChange={(box) =>
            onChange({ ...value, box: box === 'none' ? undefined : box, maxPixels: undefined, keepBox: undefined })
          }
        />
        <Select
          label="Of several boxes in a reply"
          options={BOX_CHOICES}
          value={value.boxes ?? 'usual'}
          onChange={(boxes) => onChange({ ...value, boxes: boxes === 'usual' ? undefined : boxes })}
        />
      </div>
      {takesMaxPixels(value.box) && (
        <NumberField
          label="Its max_pixels"
          placeholder={`${QWEN_MAX_PIXELS}`}
          isWhole
          min={1}
          value={value.maxPixels}
          onChange={(maxPixels) => onChange({ ...value, maxPixels })}
        />
      )}
    </>
  )
}
