import type { ReactNode } from 'react'
import { warningsOf } from '../../../../core/runs/warnings.ts'
import { Notice, TextField } from '../../../ui/index.ts'
import { LimitFields } from '../LimitFields.tsx'
import { callsAgent, usesServers } from './draft.ts'
import type { Draft } from './use-draft.ts'

/** The caps, the keys that have no field, and what to know of the whole config. */
export function OtherFields({ draft: { base, changes, change, record } }: { draft: Draft }): ReactNode {
  return (
    <>
      {usesServers(base, changes) && (
        <LimitFields
          value={changes.limits ?? base.limits}
          isForAgent={callsAgent(base, changes)}
          onChange={(limits) => change({ limits })}
        />
      )}
      <TextField
        label="Other config keys, as JSON"
        description="These win over the fields."
        mono
        rows={2}
        spellCheck="false"
        placeholder={'{"filter": {"minArea": 0.01}}'}
        value={changes.json ?? ''}
        onChange={(json) => change({ json })}
      />
      {record &&
        warningsOf(record).map((warning) => (
          <Notice key={warning} tone="warning">
            {warning}
          </Notice>
        ))}
    </>
  )
}
