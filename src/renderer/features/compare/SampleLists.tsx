import { useQuery } from '@tanstack/react-query'
import { Check, LayoutGrid, TagIcon, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Comparison, SampleCard } from '../../../contract/compare.ts'
import { MOST_PANEL_SAMPLES } from '../../../contract/figures.ts'
import { filterToText, type SampleFilter, withoutRun } from '../../../contract/filter.ts'
import type { Cell } from '../../../core/comparison/pair.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Badge, IconButton, LinkButton, Loaded, Panel, Verdict } from '../../ui/index.ts'
import { BoxSwatch, type StyledBox, styledBoxes } from '../../viewer/BoxMark.tsx'
import { SampleCards } from '../analyse/SampleCards.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { comparisonAt, type Focus, sampleAt } from './address.ts'
import { cellName } from './PairPanel.tsx'
import { letterOf } from './RunName.tsx'

const GRID_CELLS = { bothCorrect: 'both', onlyA: 'only-this', onlyB: 'only-other', neither: 'neither' } as const

/**
 * The grid filters one pair of one dataset, and takes conditions on the results of its own run alone. It also shows the
 * pair's samples that a third run lacks.
 */
function gridFilterOf(
  runs: Comparison['runs'],
  { a, b, list, filter = {} }: Focus & { list: Cell },
): SampleFilter | null {
  const datasets = new Set(
    runs.filter(({ id }, place) => place === 0 || id === a || id === b).map((run) => run.datasetId),
  )
  const { run = runs[0]?.id, versus, sort, ...conditions } = filter
  const judged = filterToText(conditions) === filterToText(withoutRun(conditions)) ? a : run
  const other = judged === a ? b : a
  if (datasets.size > 1 || filter.withoutErrors || (judged !== a && judged !== b) || (filter.cell && versus !== other))
    return null
  const cell = judged === a || !list.startsWith('only') ? list : list === 'onlyA' ? 'onlyB' : 'onlyA'
  return { ...filter, run: judged, versus: other, cell: [GRID_CELLS[cell]] }
}

export function listName({ list, a, b }: Focus, runIds: readonly number[]): string {
  if (list === 'label-errors') return 'Likely label errors'
  return cellName(list, letterOf(runIds.indexOf(a)), letterOf(runIds.indexOf(b)))
}

/** The samples of the chosen cell, or the queue of likely label errors. */
export function SampleLists({ comparison: { runs }, focus }: { comparison: Comparison; focus: Focus }): ReactNode {
  const runIds = runs.map(({ id }) => id)
  const { list, a, b, filter = {} } = focus
  const ids = useQuery(orpc.compare.list.queryOptions({ input: { runIds, ...focus } }))
  const suspects = useQuery(orpc.compare.list.queryOptions({ input: { runIds, filter, list: 'label-errors' } }))
  const isQueue = list === 'label-errors'
  const places = isQueue ? [...runIds.keys()] : [runIds.indexOf(a), runIds.indexOf(b)]
  const kindOf = (place: number): StyledBox['kind'] => (isQueue || place === places[0] ? 'prediction' : 'alternative')
  const boxesOf = ({ results }: SampleCard): StyledBox[] =>
    places.flatMap((place) =>
      styledBoxes(results[place]?.prediction, kindOf(place), isQueue ? undefined : letterOf(place)),
    )
  const footOf = ({ results, isLabelHandled }: SampleCard): ReactNode =>
    isQueue ? (
      <Badge icon={isLabelHandled ? Check : undefined}>
        {isLabelHandled ? 'Label corrected or tagged' : 'To check'}
      </Badge>
    ) : (
      places.map((place) => (
        <span key={place} className="row listed-verdict">
          {letterOf(place)} {results[place] && <Verdict result={results[place]} />}
        </span>
      ))
    )
  const [ticked, setTicked] = useState<number[]>([])
  const inGrid = isQueue ? null : gridFilterOf(runs, { ...focus, filter, list })
  const actions = (
    <>
      <FigureButton
        name="samples"
        label={ticked.length > 0 ? `Panel of ${ticked.length}` : 'Tick samples for a panel'}
        isDisabled={ticked.length === 0}
        figure={{ kind: 'panel', runIds, sampleIds: ticked }}
      />
      {ticked.length > 0 && <IconButton size="small" icon={X} label="Untick all" onPress={() => setTicked([])} />}
      {inGrid && (
        <LinkButton size="small" icon={LayoutGrid} href={routes.browse(inGrid)}>
          Open in the grid
        </LinkButton>
      )}
      {!isQueue && (
        <LinkButton size="small" icon={TagIcon} href={comparisonAt(runIds, { ...focus, list: 'label-errors' })}>
          Likely label errors{suspects.data && ` (${suspects.data.length})`}
        </LinkButton>
      )}
    </>
  )
  const description = isQueue
    ? 'No run is right, and most chose the same other object. Runs that share their models also share mistakes.'
    : 'Open a sample to see where the runs part'
  return (
    <Panel title={listName(focus, runIds)} description={description} actions={actions}>
      <Loaded query={ids}>
        {(sampleIds) =>
          sampleIds.length === 0 ? (
            <p className="muted">There is no such sample. Choose another cell above.</p>
          ) : (
            <SampleCards
              key={`${list} ${a} ${b}`}
              sampleIds={sampleIds}
              runIds={runIds}
              boxesOf={boxesOf}
              footOf={footOf}
              ticks={{ ids: ticked, most: MOST_PANEL_SAMPLES, onChange: setTicked }}
              hrefOf={(id) => sampleAt(id, runIds, focus)}
            >
              <span className="row small">
                <BoxSwatch kind="truth" /> Truth
              </span>
              {places.slice(0, isQueue ? 1 : 2).map((place) => (
                <span key={place} className="row small">
                  <BoxSwatch kind={kindOf(place)} />{' '}
                  <span className="truncate">{isQueue ? 'The runs' : `${letterOf(place)}: ${runs[place]?.name}`}</span>
                </span>
              ))}
            </SampleCards>
          )
        }
      </Loaded>
    </Panel>
  )
}
