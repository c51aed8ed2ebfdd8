import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { BOX_SET_NAMES } from '../../../charts/recall-chart.ts'
import type { MissedRequest } from '../../../contract/analysis.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Dialog, Loaded, Verdict } from '../../ui/index.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { SampleCards } from './SampleCards.tsx'

export function MissedDialog({ request, onClose }: { request: MissedRequest; onClose(): void }): ReactNode {
  const missed = useQuery(orpc.analysis.missed.queryOptions({ input: request }))
  const { runId, set, threshold } = request
  return (
    <Dialog
      title={`${BOX_SET_NAMES[set]}: targets missed at a threshold of ${threshold}`}
      size="large"
      onClose={onClose}
    >
      <Loaded query={missed}>
        {(sampleIds) =>
          sampleIds.length === 0 ? (
            <p className="muted">Every target has a correct box at these values.</p>
          ) : (
            <SampleCards
              sampleIds={sampleIds}
              runIds={[runId]}
              hrefOf={(id) => routes.sample(id, { run: runId })}
              boxesOf={({ results }) => styledBoxes(results[0]?.prediction, 'prediction')}
              footOf={({ results: [result] }) => result && <Verdict result={result} />}
            >
              <span className="muted small">Each shows the answer that the run gave under its own config.</span>
            </SampleCards>
          )
        }
      </Loaded>
    </Dialog>
  )
}
