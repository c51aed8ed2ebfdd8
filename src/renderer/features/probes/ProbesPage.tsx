import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowLeft, Stethoscope, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { probeChart } from '../../../charts/probe-chart.ts'
import { MOST_RUNS } from '../../../contract/compare.ts'
import { steadyInWords } from '../../../contract/probe-text.ts'
import type { ProbeReport } from '../../../contract/probes.ts'
import { PROBE_NAMES, PROBES } from '../../../core/probes/probes.ts'
import { api, orpc } from '../../api.ts'
import { routes, useUrlDraw, useUrlRuns } from '../../routes.ts'
import { EmptyState, IconButton, LinkButton, Loaded, Page, Panel, plural, Select } from '../../ui/index.ts'
import { useLiveRuns } from '../analyse/use-live-runs.ts'
import { PageButton } from '../export/PageButton.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { TablesButton } from '../publish/TablesButton.tsx'
import { RunSwatch } from '../runs/RunSwatch.tsx'
import { ProbeState } from './ProbeState.tsx'
import { ProbeTable } from './ProbeTable.tsx'
import './probes.css'

/** The probes of one run, or of several side by side. */
export function ProbesPage(): ReactNode {
  const [, navigate] = useLocation()
  const [wanted, asked] = [useUrlRuns(), useUrlDraw()]
  const all = useLiveRuns(wanted)
  const offered = all.data?.filter(({ probe, oracle }) => !probe && !oracle) ?? []
  const runs = wanted.flatMap((id) => offered.find((run) => run.id === id) ?? []).slice(0, MOST_RUNS)
  const input = { runIds: runs.map(({ id }) => id), draw: asked }
  const query = useQuery(
    orpc.probes.reports.queryOptions({ input, enabled: runs.length > 0, placeholderData: keepPreviousData }),
  )
  const reports = query.data?.runs ?? []
  const draw = reports.find((report) => report.draw)?.draw ?? null
  const draws = reports[0]?.draws ?? []
  const answered = reports.filter(({ probes }) => probes.some(({ samples }) => samples > 0))
  const show = (runIds: number[], shown = asked): void => navigate(routes.probes(runIds, shown), { replace: true })
  const others = offered.filter((run) => !runs.includes(run))

  const toolbar = (
    <>
      {runs.length < MOST_RUNS && others.length > 0 && (
        <Select
          label="Add a run"
          hideLabel
          placeholder="Add a run"
          options={others.map(({ id, name, probed }) => ({
            id,
            label: name,
            description: probed ? plural(probed.runs, 'probe') : 'Not probed',
          }))}
          value={null}
          onChange={(id) => show([...input.runIds, id])}
        />
      )}
      {draws.length > 1 && (
        <Select
          label="Draw"
          hideLabel
          options={draws.map(({ seed, drawn }, id) => ({ id, label: `${plural(drawn, 'sample')}, seed ${seed}` }))}
          value={draws.findIndex(({ seed, drawn }) => seed === draw?.seed && drawn === draw.drawn)}
          onChange={(at) => show(input.runIds, draws[at])}
        />
      )}
    </>
  )
  const actions = query.data && answered.length > 0 && (
    <>
      <FigureButton label="Figure" size="medium" name="probes" figure={probeChart({ ...query.data, runs: answered })} />
      <TablesButton
        title="Tables of the probes"
        variant={input}
        load={(format) => api.probes.tables({ ...input, format })}
      />
      <PageButton subject={{ runIds: input.runIds }} />
    </>
  )
  const back = (): void => navigate(runs.length > 1 ? routes.compare(input.runIds) : routes.analyse(runs[0]?.id))
  return (
    <Page
      title="Probes"
      leading={
        <IconButton icon={ArrowLeft} label={runs.length > 1 ? 'To the comparison' : 'To the analysis'} onPress={back} />
      }
      toolbar={toolbar}
      actions={actions}
    >
      <Loaded query={all}>
        {() =>
          runs.length === 0 ? (
            <EmptyState
              icon={Stethoscope}
              title="Add a run to probe"
              action={<LinkButton href={routes.runs()}>Go to the runs</LinkButton>}
            />
          ) : (
            <Loaded query={query}>
              {({ notes }) => (
                <>
                  <Panel>
                    {runs.map((run) => {
                      const report = reports.find((each) => each.run.id === run.id)
                      return (
                        report && (
                          <ProbeState
                            key={run.id}
                            run={run}
                            report={report}
                            draw={draw}
                            onStarted={() => navigate(routes.probes(input.runIds), { replace: true })}
                          >
                            <RunSwatch runId={run.id} />
                            <strong className="truncate probe-name" title={run.name}>
                              {run.name}
                            </strong>
                            {runs.length > 1 && (
                              <IconButton
                                size="small"
                                icon={X}
                                label={`Remove ${run.name}`}
                                onPress={() => show(input.runIds.filter((id) => id !== run.id))}
                              />
                            )}
                          </ProbeState>
                        )
                      )
                    })}
                  </Panel>
                  {answered.length > 0 ? <Results reports={answered} notes={notes} /> : <Introduction />}
                </>
              )}
            </Loaded>
          )
        }
      </Loaded>
    </Page>
  )
}

function Introduction(): ReactNode {
  return (
    <EmptyState icon={Stethoscope} title="Does it read the expression, and look at the image?">
      A probe changes the words or the image of a few hundred samples, and sees what becomes of the answers. A model
      that runs elsewhere answers an exported folder.
    </EmptyState>
  )
}

function Results({ reports, notes }: { reports: readonly ProbeReport[]; notes: string[] }): ReactNode {
  const names = PROBE_NAMES.filter((name) => reports.some(({ probes }) => probes.some((probe) => probe.name === name)))
  const [keeping, taking] = [true, false].map((keeps) => names.filter((name) => !!PROBES[name].keepsMeaning === keeps))
  return (
    <>
      {!!keeping?.length && (
        <Panel flush title="Changes that keep the meaning" description="A model that grounds well keeps its answer">
          <ProbeTable names={keeping} reports={reports} />
          {reports.map(
            ({ run, draw, steady }) =>
              steady && (
                <p key={run.id} className="row probe-steady">
                  {reports.length > 1 && <RunSwatch runId={run.id} />}
                  <Link className="probe-link" href={routes.probeSamples(run.id, draw, steady.probes, 'steady')}>
                    {reports.length > 1 && `${run.name}: `}
                    {steadyInWords(steady)}
                  </Link>
                </p>
              ),
          )}
        </Panel>
      )}
      {!!taking?.length && (
        <Panel
          flush
          title="Changes that take something away"
          description="A model that grounds well gets worse, or changes its answer"
        >
          <ProbeTable names={taking} reports={reports} />
        </Panel>
      )}
      <p className="muted small">{notes.join(' ')} Chance is the best baseline that reads no words.</p>
    </>
  )
}
