import type { ReactNode } from 'react'
import type { Fields } from '../../../core/answers/fields.ts'

function shown(value: unknown): string {
  if (typeof value === 'string') return value
  return JSON.stringify(typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value)
}

/** Metadata, as its file gave it. */
export function FieldList({ fields }: { fields: Fields | null | undefined }): ReactNode {
  const entries = Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)
  if (entries.length === 0) return null
  return (
    <dl className="field-list small">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt className="muted">{name}</dt>
          <dd>{shown(value)}</dd>
        </div>
      ))}
    </dl>
  )
}
