import { useQuery } from '@tanstack/react-query'
import { LayoutGrid, ListChecks, TestTubeDiagonal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { findingChart } from '../../../charts/finding-chart.ts'
import { filterFromText, type SampleFilter } from '../../../contract/filter.ts'
import { detailsOf } from '../../../contract/finding-text.ts'
import type { Finding, Findings } from '../../../contract/findings.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Badge, Button, LinkButton } from '../../ui/index.ts'
import { answerMarks } from '../../viewer/BoxMark.tsx'
import { Thumbnail } from '../../viewer/Thumbnail.tsx'
import { ChartView } from '../charts/ChartView.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { DrawDialog } from '../review-sets/DrawDialog.tsx'
import { TrialDialog } from '../runs/trial/TrialDialog.tsx'

const KINDS: Record<Finding['kind'], string> = { weak: 'Weak', differs: 'Differs', habit: 'Habit', probe: 'Probe' }

export function FindingRow({
  finding,
  found,
  isLead,
}: {
  finding: Finding
  found: Findings
  isLead: boolean
}): ReactNode {
  const { run, versus } = found
  const [dialog, setDialog] = useState<'review' | 'trial'>()
  const runIds = versus ? [run.id, versus.id] : [run.id]
  const conditions = filterFromText(finding.filter)
  // Of two runs, the one to mend is the one that loses ground here.
  const loser = versus && finding.kind === 'differs' && finding.difference > finding.restDifference ? versus : run
  const filter: SampleFilter = { ...conditions, run: loser.id }
  const failures: SampleFilter = { ...filter, verdict: ['wrong'] }
  const chart = findingChart(finding, found)
  const cards = useQuery(orpc.compare.cards.queryOptions({ input: { runIds, sampleIds: finding.examples } })).data
  const samplesHref =
    finding.kind === 'probe'
      ? routes.probeSamples(run.id, null, [finding.probe], finding.reading === 'brittle' ? 'changed' : 'same')
      : routes.browse(filter)
  const close = (): void => setDialog(undefined)
  const small = { size: 'small', variant: 'quiet' } as const
  return (
    <li className="finding">
      <p className="finding-sentence">
        <Badge tone={isLead ? undefined : 'accent'}>{isLead ? 'Lead' : KINDS[finding.kind]}</Badge>
        <Link href={versus ? routes.compare(runIds, conditions) : samplesHref}>{finding.sentence}</Link>
      </p>
      <div className="finding-figures">
        <ChartView chart={chart} />
        <p className="muted small number">
          {detailsOf(finding)
            .map((detail) => detail.replaceAll(' ', '\u00a0'))
            .join(' · ')}
        </p>
      </div>
      <div className="finding-examples">
        {cards?.map((card) => (
          <Link
            key={card.id}
            href={versus ? routes.compareSample(card.id, runIds, conditions) : routes.sample(card.id, filter)}
            title={card.expression}
          >
            <Thumbnail card={card} boxes={runIds.flatMap((id, place) => answerMarks(card.results[place], id, place))} />
            <span className="truncate small">{card.expression}</span>
          </Link>
        ))}
      </div>
      <div className="row finding-actions">
        <LinkButton {...small} icon={LayoutGrid} href={routes.browse(filter)}>
          Samples
        </LinkButton>
        <Button {...small} icon={ListChecks} onPress={() => setDialog('review')}>
          Review…
        </Button>
        <Button {...small} icon={TestTubeDiagonal} onPress={() => setDialog('trial')}>
          Trial…
        </Button>
        <FigureButton name={`${run.name}-finding`} figure={chart} />
      </div>
      {dialog === 'review' && (
        <DrawDialog
          filter={finding.kind === 'habit' ? filter : failures}
          label={finding.kind === 'habit' ? "This finding's samples" : "This finding's failures"}
          onClose={close}
        />
      )}
      {dialog === 'trial' && (
        <TrialDialog runId={loser.id} filter={failures} label="This finding's failures" onClose={close} />
      )}
    </li>
  )
}
