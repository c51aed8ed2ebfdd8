import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation, useParams } from 'wouter'
import { MOST_RUNS } from '../../../contract/compare.ts'
import type { SampleDetail } from '../../../contract/traces.ts'
import { api, orpc } from '../../api.ts'
import { useLabels } from '../../labels-in-use.ts'
import { routes, useUrlFilter, useUrlRuns } from '../../routes.ts'
import {
  Badge,
  EmptyState,
  IconButton,
  LinkButton,
  Loaded,
  Page,
  Select,
  useHeldKeys,
  useShortcuts,
} from '../../ui/index.ts'
import { isSameTruth } from '../annotate/use-label.ts'
import { FigureButton } from '../publish/FigureButton.tsx'
import { ReviewPanel } from '../review/ReviewPanel.tsx'
import { SampleStepper, useSampleNavigation } from '../review/SampleStepper.tsx'
import { comparisonAt, type Focus, sampleAt, useFocus } from './address.ts'
import { RunColumns } from './RunColumns.tsx'
import { letterOf } from './RunName.tsx'
import { listName } from './SampleLists.tsx'

/** A run whose dataset lacks the sample gets its label and no result. */
async function loadAcross(sampleId: number, runIds: number[]): Promise<SampleDetail[]> {
  const twins = await api.compare.twins({ sampleId, runIds })
  return Promise.all(runIds.map((runId, place) => api.traces.get({ sampleId: twins[place] ?? sampleId, runId })))
}

export function CompareSamplePage(): ReactNode {
  const sampleId = Number(useParams().id)
  const runIds = useUrlRuns().slice(0, MOST_RUNS)
  const { list, ...pair } = useFocus(runIds)
  const focus = list && { ...pair, list }
  const [, navigate] = useLocation()
  const [taggedId, setTaggedId] = useState<number>()
  const query = useQuery({
    queryKey: ['sample across runs', sampleId, runIds],
    queryFn: () => loadAcross(sampleId, runIds),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => state.data?.some(({ result }) => result?.outcome === 'pending') === true && 2000,
  })
  useHeldKeys(query.isPending || query.isPlaceholderData, query.isError)
  const labels = useLabels()
  const [first] = query.data ?? []
  const back = (): void => navigate(focus ? comparisonAt(runIds, focus) : routes.compare(runIds))
  useShortcuts('Move', [{ keys: 'Escape', label: 'Back to the comparison', run: back }])

  const body = (samples: SampleDetail[]): ReactNode => {
    const holders = samples.filter(({ result }) => result)
    // Unless one is chosen, tags go to the first run that got the sample wrong.
    const isWrong = ({ run, runs }: SampleDetail): boolean =>
      runs.some(({ id, correct }) => id === run?.id && correct === false)
    const tagged = holders.find(({ run }) => run?.id === taggedId) ?? holders.find(isWrong) ?? holders[0]
    if (!tagged) {
      const action = <LinkButton href={routes.compare(runIds)}>Choose runs</LinkButton>
      return <EmptyState title="None of the chosen runs holds this sample" action={action} />
    }
    return (
      <div className="across">
        <RunColumns key={samples[0]?.id} samples={samples} />
        <div className="across-review">
          <Select
            label="Tag the run"
            options={holders.map((sample) => ({
              id: sample.run?.id ?? 0,
              label: `${letterOf(samples.indexOf(sample))}: ${sample.run?.name}`,
            }))}
            value={tagged.run?.id}
            onChange={setTaggedId}
          />
          <ReviewPanel sampleId={tagged.id} runId={tagged.run?.id} />
        </div>
      </div>
    )
  }
  const isCorrected = first && !isSameTruth(first.label.truth, first.source.truth)
  return (
    <Page
      layout="fill"
      title={first?.[labels === 'source' ? 'source' : 'label'].expression ?? 'Sample'}
      leading={<IconButton icon={ArrowLeft} label="Back to the comparison" onPress={back} />}
      toolbar={
        <>
          {focus && <Badge>{listName(focus, runIds)}</Badge>}
          {isCorrected && <Badge tone="accent">Judged by the {labels} label</Badge>}
        </>
      }
      actions={
        <>
          <FigureButton name="sample" label="Figure" figure={{ kind: 'panel', runIds, sampleIds: [sampleId] }} />
          {focus ? (
            <ListStepper sampleId={sampleId} runIds={runIds} focus={focus} />
          ) : (
            <FilterStepper sampleId={sampleId} runIds={runIds} />
          )}
        </>
      }
    >
      <Loaded query={query}>{body}</Loaded>
    </Page>
  )
}

interface StepperProps {
  sampleId: number
  runIds: number[]
}

/** Through a cell of the comparison. */
function ListStepper({ sampleId, runIds, focus }: StepperProps & { focus: Focus }): ReactNode {
  const [, navigate] = useLocation()
  const { data: ids, isPending, isError } = useQuery(orpc.compare.list.queryOptions({ input: { runIds, ...focus } }))
  useHeldKeys(isPending, isError)
  const at = ids?.indexOf(sampleId) ?? -1
  const neighbours = ids && {
    position: at < 0 ? null : at,
    total: ids.length,
    nextFailure: null,
    previous: ids[at - 1] ?? null,
    next: ids[at + 1] ?? null,
  }
  const go = (direction: 'previous' | 'next' | 'nextFailure'): void => {
    const target = neighbours?.[direction]
    if (target) navigate(sampleAt(target, runIds, focus), { replace: true })
  }
  useShortcuts('Move', [
    { keys: 'ArrowLeft', label: 'Previous sample', run: () => go('previous') },
    { keys: 'ArrowRight', label: 'Next sample', run: () => go('next') },
  ])
  return <SampleStepper navigation={{ neighbours, hasRun: false, go }} />
}

/** Through the grid's filter, for someone who came from a trace. */
function FilterStepper({ sampleId, runIds }: StepperProps): ReactNode {
  const filter = useUrlFilter()
  return <SampleStepper navigation={useSampleNavigation(sampleId, (id) => routes.compareSample(id, runIds, filter))} />
}
