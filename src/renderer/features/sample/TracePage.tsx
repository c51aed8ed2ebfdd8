import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation, useParams } from 'wouter'
import type { SampleDetail } from '../../../contract/traces.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import {
  Badge,
  IconButton,
  Loaded,
  Page,
  runColour,
  useHeldKeys,
  usePredictionColour,
  useShortcuts,
} from '../../ui/index.ts'
import { useEncodingAfter } from '../annotate/use-masking.ts'
import { MoreLikeThis } from '../browse/MoreLikeThis.tsx'
import { EDITABLE } from '../edits/Edits.tsx'
import { ExportMenu } from '../export/ExportMenu.tsx'
import { SourceLink } from '../probes/SourceLink.tsx'
import { ReviewPanel } from '../review/ReviewPanel.tsx'
import { SampleStepper, useSampleNavigation } from '../review/SampleStepper.tsx'
import { HIDDEN_RUN, useMe } from '../review/use-reviewer.ts'
import type { TabId } from '../trace/Workbench.tsx'
import { SampleWorkbench } from './SampleWorkbench.tsx'

const PENDING_POLL_MS = 2000

function withoutRunNames(sample: SampleDetail): SampleDetail {
  return { ...sample, run: sample.run && { ...sample.run, name: HIDDEN_RUN }, runs: [] }
}

export function TracePage(): ReactNode {
  const sampleId = Number(useParams().id)
  const filter = useUrlFilter()
  const [, navigate] = useLocation()
  const [tab, setTab] = useState<TabId>('stages')
  const { isBlind } = useMe()
  usePredictionColour(isBlind ? undefined : filter.run)
  const query = useQuery(
    orpc.traces.get.queryOptions({
      input: { sampleId, runId: filter.run },
      ...EDITABLE,
      placeholderData: keepPreviousData,
      select: isBlind ? withoutRunNames : undefined,
      refetchInterval: ({ state }) => state.data?.result?.outcome === 'pending' && PENDING_POLL_MS,
    }),
  )
  useHeldKeys(query.isPending || query.isPlaceholderData, query.isLoadingError)
  const sample = query.data
  const view = { dataset: sample?.datasetId, ...filter }
  const navigation = useSampleNavigation(sampleId, (id) => routes.sample(id, filter), filter.run ? filter : view)
  useEncodingAfter(tab === 'label' ? navigation.neighbours?.position : null, filter.run ? filter : view)
  const back = (): void => navigate(routes.browse(filter.run ? filter : view))
  useShortcuts('Move', [
    {
      keys: 'Escape',
      label: 'Back to the stages, then to the grid',
      run: () => (tab === 'stages' ? back() : setTab('stages')),
    },
  ])

  return (
    <Page
      layout="fill"
      title={sample?.label.expression ?? 'Sample'}
      leading={<IconButton icon={ArrowLeft} label="Back to the grid" onPress={back} />}
      toolbar={
        sample?.run && (
          <Badge title="The run" colour={isBlind ? undefined : runColour(sample.run.id)}>
            {sample.run.name}
          </Badge>
        )
      }
      actions={
        <>
          {sample?.run && !isBlind && <SourceLink runId={sample.run.id} sampleId={sample.id} />}
          <SampleStepper navigation={navigation} />
          {sample && !isBlind && <MoreLikeThis sampleId={sample.id} filter={view} />}
          {sample && !isBlind && (
            <ExportMenu datasetId={sample.datasetId} runId={sample.result && sample.run?.id} sampleId={sample.id} />
          )}
        </>
      }
    >
      <Loaded query={query}>
        {(shown) => (
          <div className="workbench">
            <SampleWorkbench key={`${shown.id} ${shown.run?.id}`} sample={shown} tab={tab} onTab={setTab} />
            <div className="workbench-review">
              <ReviewPanel sampleId={shown.id} runId={shown.result && shown.run?.id} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  )
}
