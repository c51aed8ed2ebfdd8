import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { objectsInWords } from '../../../contract/probe-text.ts'
import { BASELINES } from '../../../core/probes/baselines.ts'
import { range } from '../../../core/scoring/figures.ts'
import { orpc } from '../../api.ts'
import { Dialog, formatPercent, Loaded, Stat } from '../../ui/index.ts'
import './baselines.css'

type Subject = { runId: number } | { datasetId: number }

/** The best baseline on a run's samples. It opens the others. */
export function BaselineStat({ runId }: { runId: number }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const best = useQuery(orpc.probes.baselines.queryOptions({ input: { runId } })).data?.baselines[0]
  const detail = best && (
    <button type="button" className="baseline-link" onClick={() => setOpen(true)}>
      {BASELINES[best.name]}
    </button>
  )
  return (
    <>
      <Stat label="Without the words" value={formatPercent(best?.accuracy)} detail={detail} />
      {isOpen && <BaselinesDialog subject={{ runId }} name="these samples" onClose={() => setOpen(false)} />}
    </>
  )
}

export function BaselinesDialog({
  subject,
  name,
  onClose,
}: {
  subject: Subject
  name: string
  onClose(): void
}): ReactNode {
  const query = useQuery(orpc.probes.baselines.queryOptions({ input: subject }))
  return (
    <Dialog title={`Baselines on ${name}`} onClose={onClose}>
      <p className="muted">Each answers from the labels alone, and reads no expression.</p>
      <Loaded query={query}>
        {(found) => (
          <>
            {found.baselines.length > 0 && (
              <table className="table">
                <thead>
                  <tr>
                    <th>Always answering</th>
                    <th className="number">Accuracy</th>
                    <th className="number">95% interval</th>
                  </tr>
                </thead>
                <tbody>
                  {found.baselines.map(({ name, accuracy, interval }) => (
                    <tr key={name}>
                      <th scope="row">{BASELINES[name]}</th>
                      <td className="number">{formatPercent(accuracy)}</td>
                      <td className="number">{range(interval)}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            )}
            <p className="muted small">{objectsInWords(found)}</p>
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
