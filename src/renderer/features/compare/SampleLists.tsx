import { useQuery } from '@tanstack/react-query'
import { LayoutGrid, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Comparison, SampleCard } from '../../../contract/compare.ts'
import { MOST_PANEL_SAMPLES } from '../../../contract/figures.ts'
import { filterToText, type SampleFilter, withoutRun } from '../../../contract/filter.ts'
import { CELLS, type Cell } from '../../../core/comparison/pair.ts'
import { patternInWords } from '../../../core/comparison/who-is-right.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatDecimal, IconButton, LinkButton, Loaded, Panel, Select, useKept, Verdict } from '../../ui/index.ts'
import { answerMarks, BoxSwatch, type StyledBox } from '../../viewer/BoxMark.tsx'
import { SampleCards } from '../analyse/SampleCards.tsx'
import { FigureButton } from '../publish/FigureButton.tsx'
import { type Focus, sampleAt } from './address.ts'
import { cellName } from './PairPanel.tsx'
import { letterOf } from './RunName.tsx'
import { ByFinding, ByMiss } from './SampleGroups.tsx'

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

const GROUPINGS = [
  { id: 'miss', label: 'By kind of miss' },
  { id: 'finding', label: 'By finding' },
] as const
/** About one row of them. */
const CARDS_AT_FIRST = 6
const PATTERN_OF: Record<Cell, string> = { bothCorrect: '11', onlyA: '10', onlyB: '01', neither: '00' }

const isCell = (list: Focus['list']): list is Cell => CELLS.some((cell) => cell === list)

export function listName({ list, a, b }: Focus, runIds: readonly number[]): string {
  if (!isCell(list))
    return patternInWords(
      list,
      runIds.map((_, place) => letterOf(place)),
    )
  return cellName(list, letterOf(runIds.indexOf(a)), letterOf(runIds.indexOf(b)))
}

/** The samples of the chosen cell, in groups. */
export function SampleLists({ comparison: { runs }, focus }: { comparison: Comparison; focus: Focus }): ReactNode {
  const runIds = runs.map(({ id }) => id)
  const { list, a, b, filter = {} } = focus
  const ids = useQuery(orpc.compare.list.queryOptions({ input: { runIds, ...focus } }))
  const places = isCell(list) ? [runIds.indexOf(a), runIds.indexOf(b)] : [...runIds.keys()]
  const wrongIds = places.flatMap((place, at) =>
    (isCell(list) ? PATTERN_OF[list] : list)[at] === '0' ? (runIds[place] ?? []) : [],
  )
  const [kept, setGrouping] = useKept<'miss' | 'finding'>('grouping')
  const Groups = kept === 'finding' && wrongIds.length > 0 ? ByFinding : ByMiss
  const boxesOf = ({ results }: SampleCard): StyledBox[] =>
    places.flatMap((place, at) => answerMarks(results[place], runIds[place] ?? 0, at, letterOf(place)))
  const footOf = ({ results }: SampleCard): ReactNode =>
    places.map((place) => (
      <span key={place} className="row listed-verdict">
        {letterOf(place)} {results[place] && <Verdict result={results[place]} />}
        {results[place]?.masks?.iou != null && (
          <span className="muted number">Mask {formatDecimal(results[place].masks.iou)}</span>
        )}
      </span>
    ))
  const [ticked, setTicked] = useState<number[]>([])
  const inGrid = isCell(list) && gridFilterOf(runs, { ...focus, filter, list })
  const actions = (
    <>
      {wrongIds.length > 0 && (
        <Select label="Groups" hideLabel options={GROUPINGS} value={kept ?? 'miss'} onChange={setGrouping} />
      )}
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
    </>
  )
  const cardsOf = (sampleIds: number[], heading?: ReactNode): ReactNode => (
    <SampleCards
      sampleIds={sampleIds}
      runIds={runIds}
      boxesOf={boxesOf}
      footOf={footOf}
      ticks={{ ids: ticked, most: MOST_PANEL_SAMPLES, onChange: setTicked }}
      hrefOf={(id) => sampleAt(id, runIds, focus)}
      atFirst={wrongIds.length > 0 ? CARDS_AT_FIRST : undefined}
    >
      {heading}
    </SampleCards>
  )
  return (
    <Panel title={listName(focus, runIds)} description="Open a sample to see where the runs part" actions={actions}>
      <div className="row wrap small">
        <BoxSwatch kind="truth" /> Ground truth
        {places.map((place, at) => (
          <span key={place} className="row">
            <BoxSwatch kind={at === 1 ? 'alternative' : 'prediction'} runId={runIds[place]} />
            <span className="truncate">{`${letterOf(place)}: ${runs[place]?.name}`}</span>
          </span>
        ))}
      </div>
      <Loaded query={ids}>
        {(sampleIds) =>
          sampleIds.length === 0 ? (
            <p className="muted">There is no such sample. Choose another cell above.</p>
          ) : (
            <Groups key={`${list} ${a} ${b}`} request={{ runIds, ...focus }} wrongIds={wrongIds} cardsOf={cardsOf} />
          )
        }
      </Loaded>
    </Panel>
  )
}
