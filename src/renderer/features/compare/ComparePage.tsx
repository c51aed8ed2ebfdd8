import { useQuery } from '@tanstack/react-query'
import { GitCompareArrows, ListFilter, Stethoscope, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useLocation } from 'wouter'
import { accuracyChart } from '../../../charts/accuracy-chart.ts'
import { type Comparison, MOST_RUNS } from '../../../contract/compare.ts'
import { filterToText, type SampleFilter } from '../../../contract/filter.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { ruleText } from '../../../core/scoring/figures.ts'
import { api, orpc } from '../../api.ts'
import { routes, useUrlRuns } from '../../routes.ts'
import { EmptyState, IconButton, LinkButton, Loaded, Page, Panel, plural, Select } from '../../ui/index.ts'
import { UnfinishedRun } from '../analyse/UnfinishedRun.tsx'
import { useLiveRuns } from '../analyse/use-live-runs.ts'
import { ChartView } from '../charts/ChartView.tsx'
import { PageButton } from '../export/PageButton.tsx'
import { FindingsPanel } from '../findings/FindingsPanel.tsx'
import { AuditButton } from '../labels/AuditButton.tsx'
import { BothLabelsPanel } from '../labels/BothLabelsPanel.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { PaperTableButton } from '../publish/PaperTableButton.tsx'
import { TablesButton } from '../publish/TablesButton.tsx'
import { besidesOracle, CaveatBadges, CaveatNotice } from '../runs/Caveats.tsx'
import { RunExperiments } from '../runs/experiments/RunExperiments.tsx'
import { besides } from '../runs/use-runs.ts'
import { useFocus } from './address.ts'
import { MaskPanel } from './MaskPanel.tsx'
import { PairPanel } from './PairPanel.tsx'
import { RepeatsPanel } from './RepeatsPanel.tsx'
import { RunErrors } from './RunErrors.tsx'
import { letterOf, RunName } from './RunName.tsx'
import { RunTable } from './RunTable.tsx'
import { SampleLists } from './SampleLists.tsx'
import { TrialPanel } from './TrialPanel.tsx'
import { WhoIsRight } from './WhoIsRight.tsx'

export function ComparePage(): ReactNode {
  const wanted = useUrlRuns()
  const runs = useLiveRuns(wanted)
  const chosen = wanted.flatMap((id) => runs.data?.find((run) => run.id === id) ?? []).slice(0, MOST_RUNS)
  const runIds = chosen.map(({ id }) => id)
  const { filter = {} } = useFocus(runIds)
  const comparison = useQuery({
    ...orpc.compare.runs.queryOptions({ input: { runIds, filter } }),
    enabled: runIds.length > 1,
  })
  const actions = (
    <>
      {runIds.length > 0 && chosen.every(({ probe }) => !probe) && (
        <LinkButton icon={Stethoscope} href={routes.probes(runIds)}>
          Probes
        </LinkButton>
      )}
      {runIds[0] && <RunExperiments runId={runIds[0]} size="medium" />}
      {runIds.length > 0 && <AuditButton runIds={runIds} />}
      {runIds.length > 1 && <PageButton subject={{ runIds, filter }} />}
      {runIds.length > 0 && <PaperTableButton runIds={runIds} />}
      {runIds.length > 1 && (
        <TablesButton
          title="Tables of the comparison"
          variant={[runIds, filter]}
          load={(format) => api.compare.tables({ runIds, filter, format })}
        />
      )}
    </>
  )
  return (
    <Page title="Compare" toolbar={<CaveatBadges caveats={comparison.data?.caveats ?? []} />} actions={actions}>
      <Loaded query={runs}>
        {(all) => (
          <>
            {all.length > 0 && <RunPicker all={all} chosen={chosen} filter={filter} />}
            {chosen.map((run) => (
              <UnfinishedRun key={run.id} run={run} />
            ))}
            {chosen.length > 1 && <RunErrors runs={chosen} filter={filter} />}
            {chosen.length > 1 ? (
              <Loaded query={comparison}>
                {(loaded) => <Compared comparison={loaded} warnings={chosen.flatMap(warningsOf)} />}
              </Loaded>
            ) : (
              <EmptyState
                icon={GitCompareArrows}
                title={
                  all.length > 1
                    ? `Add ${chosen.length ? 'another run' : 'two runs or more'}`
                    : 'A comparison needs two runs'
                }
                action={all.length < 2 && <LinkButton href={routes.runs()}>Go to the runs</LinkButton>}
              >
                Up to six runs are compared on the samples that they share. Experiments makes new ones from the first.
              </EmptyState>
            )}
          </>
        )}
      </Loaded>
    </Page>
  )
}

function RunPicker({
  all,
  chosen,
  filter,
}: {
  all: RunSummary[]
  chosen: RunSummary[]
  filter: SampleFilter
}): ReactNode {
  const [, navigate] = useLocation()
  const show = (runs: { id: number }[]): void =>
    navigate(
      routes.compare(
        runs.map(({ id }) => id),
        filter,
      ),
      { replace: true },
    )
  const isFiltered = filterToText(filter) !== ''
  const sibling = chosen.slice(1).find(({ datasetId }) => datasetId === chosen[0]?.datasetId)
  const options = besides(all, chosen)
    .filter((run) => !chosen.includes(run))
    .map(({ id, name, oracle, scored }) => ({
      id,
      label: name,
      description: `${oracle ? 'Oracle, ' : ''}${plural(scored, 'sample')}`,
    }))
  return (
    <div className="row wrap">
      {chosen.map((run, place) => (
        <span key={run.id} className="compared-chip">
          <RunName place={place} run={run} />
          <IconButton
            size="small"
            icon={X}
            label={`Remove ${run.name}`}
            onPress={() => show(chosen.toSpliced(place, 1))}
          />
        </span>
      ))}
      {chosen.length < MOST_RUNS && options.length > 0 && (
        <Select
          label="Add a run"
          hideLabel
          placeholder="Add a run"
          options={options}
          value={null}
          onChange={(id) => show([...chosen, { id }])}
        />
      )}
      <span className="grow" />
      {chosen[0] && (
        <LinkButton
          size="small"
          variant="quiet"
          icon={ListFilter}
          href={routes.browse({ run: chosen[0].id, ...filter, versus: filter.versus ?? sibling?.id })}
        >
          {isFiltered ? 'Change the filter' : 'Filter in the grid'}
        </LinkButton>
      )}
      {isFiltered && (
        <LinkButton size="small" icon={X} href={routes.compare(chosen.map(({ id }) => id))}>
          Remove the filter
        </LinkButton>
      )}
    </div>
  )
}

function warningsOf({ name, warnings }: RunSummary): string[] {
  return besidesOracle(warnings).map((text) => `${name}: ${text}`)
}

function Compared({ comparison, warnings }: { comparison: Comparison; warnings: string[] }): ReactNode {
  const { runs, pairs, repeats, shared, images, caveats, rule, chosenBy } = comparison
  const { list = 'onlyA', ...pair } = useFocus(runs.map(({ id }) => id))
  const focus = { ...pair, list }
  if (shared === 0) {
    return (
      <EmptyState icon={GitCompareArrows} title="No sample is shared yet">
        A sample counts when it has a ground-truth box and every run has finished it. Across datasets, its id, image and
        ground truth must agree. With a filter, it must also pass that.
      </EmptyState>
    )
  }
  const chart = accuracyChart(comparison)
  const bars = chart.bars.map((bar, place) => ({ ...bar, label: `${letterOf(place)} · ${bar.label}` }))
  const notes = runs.flatMap(({ name, caveats }) => caveats.map(({ text }) => `${name}: ${text}`))
  const { withoutErrors, run, versus, ...filter } = focus.filter ?? {}
  const letters = [focus.a, focus.b].map((id) => letterOf(runs.findIndex((each) => each.id === id)))
  // Where results chose the samples, or errors stand in for answers, a gap says nothing of the models.
  const isSearched = chosenBy.length === 0 && !withoutErrors && pairs.every(({ errors }) => errors === 0)
  return (
    <>
      {isSearched && (
        <FindingsPanel
          title={`Where ${letters.join(' and ')} differ`}
          request={{ runId: focus.a ?? 0, versusId: focus.b, filter }}
          most={2}
        />
      )}
      {pairs.map((each) => (
        <TrialPanel key={`${each.a} ${each.b}`} runs={runs} pair={each} />
      ))}
      {repeats.map((set) => (
        <RepeatsPanel key={set.runs[0]?.id} repeats={set} />
      ))}
      <div className="columns">
        <Panel
          title={chosenBy.length > 0 ? 'Accuracy on the chosen samples' : 'Accuracy'}
          description={`${ruleText(rule)}, by the ${comparison.scoredAgainst} labels, on ${plural(shared, 'shared sample')} of ${plural(images, 'image')}, with 95% intervals`}
          actions={<FigureButton name="accuracy" figure={chart} />}
        >
          <ChartView chart={{ ...chart, bars }} hrefOf={({ run }) => routes.analyse(run)} />
          <CaveatNotice texts={[...caveats.map(({ text }) => text), ...notes, ...warnings]} />
        </Panel>
        <PairPanel comparison={comparison} focus={focus} />
      </div>
      {runs[0] && !withoutErrors && filterToText(filter) === '' && (
        <BothLabelsPanel runIds={runs.map(({ id }) => id)} datasetId={runs[0].datasetId} />
      )}
      <MaskPanel comparison={comparison} focus={focus} />
      <WhoIsRight comparison={comparison} focus={focus} />
      <SampleLists key={runs[0]?.datasetId} comparison={comparison} focus={focus} />
      <RunTable comparison={comparison} />
    </>
  )
}
