import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { BothLabels } from '../../../contract/analysis.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { LABEL_SETS } from '../../../core/scoring/labels.ts'
import { api, orpc } from '../../api.ts'
import { Button, formatCount, Loaded, Panel } from '../../ui/index.ts'
import { TablesButton } from '../publish/TablesButton.tsx'
import { useLabelsSwitch } from './LabelsSwitch.tsx'

interface Props {
  runIds: number[]
  datasetId: number
  /** For a page that says itself how far the audit is. */
  isBare?: boolean
}

/** The runs under each set of labels. It shows once the dataset has a label that is not fine. */
export function BothLabelsPanel({ runIds, datasetId, isBare }: Props): ReactNode {
  const summary = useQuery(orpc.audit.summary.queryOptions({ input: { datasetId } })).data
  const enabled = !!summary && summary.audited > summary.verdicts.fine
  const both = useQuery(orpc.analysis.bothLabels.queryOptions({ input: { runIds }, enabled }))
  const { other, flip } = useLabelsSwitch()
  if (!enabled) return null
  const title = 'Source and corrected labels'
  const actions = (
    <>
      {!isBare && <Button onPress={flip}>Use the {other} labels</Button>}
      <TablesButton
        title={title}
        label="Table of both"
        variant={runIds}
        load={(format) => api.analysis.bothLabelsTables({ runIds, format })}
      />
    </>
  )
  return (
    <Panel title={title} description="Accuracy in percent, with 95% intervals" actions={actions}>
      <Loaded query={both}>{(loaded) => <Ranks both={loaded} />}</Loaded>
      {!isBare && <p className="muted small">{summary.sentences.join(' ')}</p>}
    </Panel>
  )
}

function Ranks({ both: { runs, sentence } }: { both: BothLabels }): ReactNode {
  const isRanked = runs.length > 1
  return (
    <>
      <table className="table">
        <thead>
          <tr>
            <td />
            {LABEL_SETS.map((labels) => (
              <th key={labels} scope="col" className="number">
                {formatCount(runs[0]?.[labels].scored)} {labels} labels
              </th>
            ))}
            <th scope="col" className="number">
              Change
            </th>
            {isRanked && (
              <th scope="col" className="number">
                Rank
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {runs.map(({ id, name, source, corrected }) => (
            <tr key={id}>
              <th scope="row">{name}</th>
              {Object.entries({ source, corrected }).map(([labels, { accuracy, interval }]) => (
                <td key={labels} className="number">
                  {points(accuracy)} <span className="muted small">{range(interval)}</span>
                </td>
              ))}
              <td className="number">
                {source.accuracy === null || corrected.accuracy === null
                  ? NO_FIGURE
                  : signedPoints(corrected.accuracy - source.accuracy)}
              </td>
              {isRanked && <td className="number">{[...new Set([source.rank, corrected.rank])].join(' to ')}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      {isRanked && <p>{sentence}</p>}
    </>
  )
}
