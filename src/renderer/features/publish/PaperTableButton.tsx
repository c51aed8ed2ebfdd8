import { type ReactNode, useState } from 'react'
import { api } from '../../api.ts'
import { Checkbox } from '../../ui/index.ts'
import { TablesButton } from './TablesButton.tsx'

/** The table of runs by splits, each run on all its own samples. */
export function PaperTableButton({ runIds }: { runIds: number[] }): ReactNode {
  const [paper, setPaper] = useState(false)
  const [intervals, setIntervals] = useState(true)
  return (
    <TablesButton
      label="Table by split"
      title="Runs by splits"
      isDisabled={runIds.length === 0}
      variant={[runIds, paper, intervals]}
      load={(format) => api.analysis.table({ runIds, format, paper, intervals })}
    >
      <Checkbox isSelected={paper} onChange={setPaper}>
        The paper's rows
      </Checkbox>
      <Checkbox isSelected={intervals} onChange={setIntervals}>
        95% intervals
      </Checkbox>
    </TablesButton>
  )
}
