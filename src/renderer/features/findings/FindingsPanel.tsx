import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { LEADS_TEXT } from '../../../contract/finding-text.ts'
import type { Finding, Findings, FindingsRequest } from '../../../contract/findings.ts'
import { orpc } from '../../api.ts'
import { Button, Loaded, Panel, useKept } from '../../ui/index.ts'
import { FindingRow } from './FindingRow.tsx'
import './findings.css'

interface Props {
  request: FindingsRequest
  title?: string
  /** So many show at first. */
  most?: number
}

export function FindingsPanel({ request, title = 'Findings', most = 3 }: Props): ReactNode {
  const query = useQuery(orpc.findings.search.queryOptions({ input: request }))
  const description = query.data?.findings.length ? 'The most points of accuracy at stake first' : undefined
  return (
    <Panel title={title} description={description}>
      <Loaded query={query}>{(found) => <FindingList found={found} most={most} />}</Loaded>
    </Panel>
  )
}

function FindingList({ found, most }: { found: Findings; most: number }): ReactNode {
  const { findings, leads, summary, notes, run, versus } = found
  const [showsAll, setShowsAll] = useKept<boolean>(`all findings ${run.id} ${versus?.id}`)
  const [showsLeads, setShowsLeads] = useKept<boolean>(`leads ${run.id} ${versus?.id}`)
  const list = (label: string, some: readonly Finding[]): ReactNode =>
    some.length > 0 && (
      <ol className="findings" aria-label={label}>
        {some.map((finding) => (
          <FindingRow key={finding.filter} finding={finding} found={found} isLead={leads.includes(finding)} />
        ))}
      </ol>
    )
  return (
    <>
      {list('Findings', showsAll ? findings : findings.slice(0, most))}
      <div className="row wrap">
        <p className={findings.length > 0 ? 'muted small grow' : 'grow'}>{[summary, ...notes].join(' ')}</p>
        {findings.length > most && (
          <Button size="small" aria-expanded={!!showsAll} onPress={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${findings.length}`}
          </Button>
        )}
        {leads.length > 0 && (
          <Button size="small" variant="quiet" aria-expanded={!!showsLeads} onPress={() => setShowsLeads(!showsLeads)}>
            {showsLeads ? 'Hide the leads' : leads.length === 1 ? 'Show 1 lead' : `Show ${leads.length} leads`}
          </Button>
        )}
      </div>
      {showsLeads && leads.length > 0 && <h3 className="eyebrow">{LEADS_TEXT}</h3>}
      {showsLeads && list('Leads', leads)}
    </>
  )
}
