import { useQuery } from '@tanstack/react-query'
import { Download, FileInput } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { AuditReport as Report } from '../../../contract/audit.ts'
import { LABEL_VERDICT_TEXT } from '../../../core/audit/verdicts.ts'
import { NO_FIGURE, range } from '../../../core/scoring/figures.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Badge, Button, formatCount, formatPercent, Loaded, Panel, plural, Stat } from '../../ui/index.ts'
import { ConflictsDialog } from '../datasets/ConflictsDialog.tsx'
import { ImportErrataDialog } from '../datasets/ImportErrataDialog.tsx'
import { useExport } from '../export/use-export.tsx'
import { BothLabelsPanel } from '../labels/BothLabelsPanel.tsx'
import { useMe } from '../review/use-reviewer.ts'
import './review-sets.css'

const ROWS = 20

export function AuditReport({ setId }: { setId: number }): ReactNode {
  const report = useQuery(orpc.audit.report.queryOptions({ input: { setId } }))
  return (
    <Loaded query={report}>
      {(loaded) => (
        <>
          <Estimate report={loaded} />
          <BothLabelsPanel runIds={loaded.runIds} datasetId={loaded.datasetId} isBare />
          <Queue setId={setId} />
        </>
      )}
    </Loaded>
  )
}

function Estimate({ report }: { report: Report }): ReactNode {
  const { datasetId, estimate: audit, audited, labels, conflicts, sentences } = report
  const dataset = useQuery(orpc.datasets.list.queryOptions()).data?.find(({ id }) => id === datasetId)
  const [dialog, setDialog] = useState<'import' | 'conflicts' | null>(null)
  const close = (): void => setDialog(null)
  const sending = useExport()
  const actions = (
    <>
      {conflicts > 0 && (
        <Button variant="primary" onPress={() => setDialog('conflicts')}>
          Settle {plural(conflicts, 'conflict')}…
        </Button>
      )}
      <Button icon={FileInput} onPress={() => setDialog('import')}>
        Import errata
      </Button>
      <Button
        icon={Download}
        isDisabled={audited === 0}
        isPending={sending.isPending}
        onPress={() => sending.mutate({ format: 'errata', filter: { dataset: datasetId } })}
      >
        Export errata
      </Button>
    </>
  )
  const part = (label: string, { bad = 0, audited = 0 } = {}): ReactNode => (
    <Stat label={label} value={`${formatCount(bad)} of ${formatCount(audited)}`} />
  )
  return (
    <Panel title="Bad labels" description={dataset?.name} actions={actions}>
      <div className="row wrap audit-figures">
        <Stat
          label="Estimated share"
          value={audit?.estimate ? formatPercent(audit.estimate.share) : NO_FIGURE}
          detail={audit?.estimate && `of ${plural(audit.population, 'label')} · 95%: ${range(audit.estimate.interval)}`}
        />
        {part('Among the suspects', audit?.suspects)}
        {part('Among the random ones', audit?.random)}
        <Stat label="Audited" value={formatCount(audited)} detail={`of ${plural(labels, 'label')}`} />
      </div>
      <p>{sentences.join(' ')}</p>
      {sending.progress}
      {dataset && dialog === 'import' && <ImportErrataDialog dataset={dataset} onClose={close} />}
      {dataset && dialog === 'conflicts' && <ConflictsDialog dataset={dataset} onClose={close} />}
    </Panel>
  )
}

function Queue({ setId }: { setId: number }): ReactNode {
  const input = { setId, reviewerId: useMe().id, isBlind: false }
  const entries = useQuery(orpc.audit.queue.queryOptions({ input })).data ?? []
  const [shown, setShown] = useState(ROWS)
  const more = entries.length > shown && <Button onPress={() => setShown(shown * 5)}>Show more</Button>
  return (
    <Panel title="Queue" description="Suspects by rank, with the random labels between them" actions={more} flush>
      <table className="table audit-table">
        <thead>
          <tr>
            {['Sample', 'Expression', 'Why it is here', 'Verdict'].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.slice(0, shown).map(({ sampleId, sourceId, expression, reasons, standing }) => (
            <tr key={sampleId}>
              <td className="muted">{sourceId}</td>
              <th scope="row">
                <Link href={routes.audit(setId, sampleId)}>{expression}</Link>
              </th>
              <td className="muted">{reasons?.join(' ') ?? 'At random'}</td>
              <td>
                {standing && (
                  <Badge tone={standing === 'fine' ? 'good' : 'warning'}>{LABEL_VERDICT_TEXT[standing].label}</Badge>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  )
}
