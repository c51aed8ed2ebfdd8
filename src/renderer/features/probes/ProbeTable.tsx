import type { ReactNode } from 'react'
import { Link } from 'wouter'
import { probeBar } from '../../../charts/probe-chart.ts'
import { skipsInWords } from '../../../contract/probe-text.ts'
import type { PairGroup, ProbeReport, ProbeResult } from '../../../contract/probes.ts'
import { BASELINES } from '../../../core/probes/baselines.ts'
import { PROBES, type ProbeName } from '../../../core/probes/probes.ts'
import { PROBE_READINGS, type ProbeReading } from '../../../core/probes/reading.ts'
import { range, signedPoints } from '../../../core/scoring/figures.ts'
import { routes } from '../../routes.ts'
import { Badge, formatCount, formatPercent, type Tone } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import './probes.css'

const TONES: Record<ProbeReading, Tone> = { sound: 'good', brittle: 'warning', shortcut: 'bad', unclear: 'neutral' }
const FIGURES = ['Before', 'Probed', 'Change, 95%', 'Same answer', 'Chance', 'Samples', 'Skipped']

/** A block of rows for each probe, with a row for each run. */
export function ProbeTable({
  names,
  reports,
}: {
  names: readonly ProbeName[]
  reports: readonly ProbeReport[]
}): ReactNode {
  return (
    <table className="table probe-table">
      <thead>
        <tr>
          <th>Probe</th>
          <th>What it shows</th>
          <th>Accuracy, 0 to 100%</th>
          {FIGURES.map((label) => (
            <th key={label} className="number">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      {names.map((name) => {
        const rows = reports.flatMap((report) =>
          report.probes.filter((probe) => probe.name === name).map((probe) => ({ report, probe })),
        )
        const { label, does, expected } = PROBES[name]
        return (
          <tbody key={name} aria-label={label}>
            {rows.map(({ report, probe }, place) => (
              <tr key={report.run.id}>
                {place === 0 && (
                  <th scope="rowgroup" rowSpan={rows.length} title={`${does}. A model that grounds well ${expected}.`}>
                    {label}
                  </th>
                )}
                <Cells report={report} probe={probe} isNamed={reports.length > 1} />
              </tr>
            ))}
          </tbody>
        )
      })}
    </table>
  )
}

function Cells({
  report: { run, draw },
  probe,
  isNamed,
}: {
  report: ProbeReport
  probe: ProbeResult
  isNamed: boolean
}): ReactNode {
  const { name, samples, skipped, difference, interval, chance, reading } = probe
  const figure = (group: PairGroup, text: ReactNode, hasAny = samples > 0, title?: string): ReactNode => (
    <td className="number" title={title}>
      {hasAny ? (
        <Link className="probe-link" href={routes.probeSamples(run.id, draw, [name], group)}>
          {text}
        </Link>
      ) : (
        <span className="muted">{text}</span>
      )}
    </td>
  )
  const change =
    difference === null ? (
      '–'
    ) : (
      <>
        {signedPoints(difference)}
        {interval && <span className="muted small">{range(interval, signedPoints)}</span>}
      </>
    )
  return (
    <>
      <td>
        {isNamed && (
          <span className="row small probe-run">
            <RunSwatch runId={run.id} /> <span className="truncate">{run.name}</span>
          </span>
        )}
        {samples > 0 && <Badge tone={TONES[reading]}>{PROBE_READINGS[reading]}</Badge>} {probe.sentence}
      </td>
      <td>
        {samples > 0 && (
          <ChartView
            isBare
            chart={{ kind: 'bars', title: probe.sentence, axis: '', bars: [probeBar(run.id, probe)] }}
          />
        )}
      </td>
      {figure('was-right', formatPercent(probe.sourceAccuracy))}
      {figure(
        'right',
        formatPercent(probe.accuracy),
        samples > 0,
        name === 'erase' ? 'Only "no target" is right here' : undefined,
      )}
      {figure(probe.gained > probe.lost ? 'gained' : 'lost', change)}
      {figure('same', formatPercent(probe.sameAnswer))}
      {figure(
        'all',
        formatPercent(chance?.accuracy),
        false,
        chance ? `Always answering ${BASELINES[chance.name]}` : undefined,
      )}
      {figure('all', formatCount(samples))}
      {figure('skipped', formatCount(skipped), skipped > 0, skipsInWords(probe.skips))}
    </>
  )
}
