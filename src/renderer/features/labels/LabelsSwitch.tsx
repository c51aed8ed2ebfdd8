import { useQueryClient } from '@tanstack/react-query'
import { BadgeCheck, FileText } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { orpc } from '../../api.ts'
import { setLabelsInUse, useLabels } from '../../labels-in-use.ts'
import { Tooltip, useShortcuts } from '../../ui/index.ts'

/** What these answer is the same under any labels, and the page's frame rests on it. */
const UNSCORED = [orpc.system.key(), orpc.datasets.key(), orpc.review.reviewers.key(), orpc.audit.key()]

export function useLabelsSwitch(): { labels: LabelSet; other: LabelSet; flip(): void } {
  const [labels, queries] = [useLabels(), useQueryClient()]
  const other = labels === 'source' ? 'corrected' : 'source'
  function flip(): void {
    setLabelsInUse(other)
    // Emptied, and not only loaded again: no figure may stand under the name of the other labels meanwhile.
    const kept = new Set(UNSCORED.flatMap((queryKey) => queries.getQueryCache().findAll({ queryKey })))
    void queries.resetQueries({ predicate: (query) => !kept.has(query) })
  }
  return { labels, other, flip }
}

/** The one switch between source and corrected labels. */
export function LabelsSwitch(): ReactNode {
  const { labels, other, flip } = useLabelsSwitch()
  useShortcuts('Everywhere', [{ keys: 'Shift+l', label: 'Switch between source and corrected labels', run: flip }])
  const isCorrected = labels === 'corrected'
  return (
    <Tooltip text={`Figures and new runs use the ${labels} labels. Switch to the ${other} ones (Shift+L)`}>
      <Aria.Button className="rail-item labels-switch" data-labels={labels} onPress={flip}>
        {isCorrected ? <BadgeCheck aria-hidden /> : <FileText aria-hidden />}
        {isCorrected ? 'Corrected' : 'Source'} labels
      </Aria.Button>
    </Tooltip>
  )
}
