import { ChevronRight } from 'lucide-react'
import { type CSSProperties, memo, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Counts } from '../../../contract/browse.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { reviewerLabel, type Tag } from '../../../contract/review.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { ANSWER_STEP } from '../../../core/answers/answer.ts'
import { Button, Checkbox, formatCount, SearchField, Select, Swatch, useShortcuts } from '../../ui/index.ts'
import { useMe, useReviewers } from '../review/use-reviewer.ts'
import { type Choice, choicesOf, GROUPS, isChosen, toggled } from './choices.ts'
import { IdsFilter } from './IdsFilter.tsx'
import { IouFilter } from './IouFilter.tsx'
import { LookAlikes } from './LookAlikes.tsx'
import './filters.css'

interface Props {
  datasetId: number
  onEmbedded(): void
  filter: SampleFilter
  counts: Counts | undefined
  tags: readonly Tag[]
  runs: readonly RunSummary[]
  onChange(filter: SampleFilter, replace?: boolean): void
}

const TYPING_PAUSE_MS = 200
const ALL_PEOPLE = 0
const SHORT_LIST = 8
const LONG_LIST = 300

/** It says nothing where it is its group's only choice. */
function isBlank({ facet, value }: Choice): boolean {
  return value === (facet === 'lostAt' ? ANSWER_STEP : '')
}

export const FilterPanel = memo(({ datasetId, filter, counts, tags, runs, onChange, onEmbedded }: Props): ReactNode => {
  const panel = useRef<HTMLElement>(null)
  const focusSearch = (): void => panel.current?.querySelector('input')?.focus()
  useShortcuts('Browse', [{ keys: '/', label: 'Search the expressions', run: focusSearch }])
  const reviewers = useReviewers()
  const hasReviewers =
    !useMe().isBlind && (reviewers.filter(({ kind }) => kind !== 'settled').length > 1 || filter.reviewer !== undefined)
  const others = runs.filter(({ id }) => id !== filter.run)

  // Each name in the metadata is a group of its own.
  const listed = GROUPS.filter(({ needsRun }) => filter.run || !needsRun).flatMap((group) => {
    const choices = group.facets.flatMap((facet) => choicesOf(facet, filter, counts?.facets[facet], tags))
    if (!choices[0]?.group) return { ...group, choices }
    return [...Map.groupBy(choices, (choice) => choice.group)].map(([title = '', own]) => ({
      ...group,
      title,
      choices: own,
    }))
  })
  const groups = listed.map(({ title, facets, isFolded, choices }) => {
    const isVersus = facets.includes('cell') && others.length > 0
    const isIdle = choices.every((choice) => isBlank(choice) && !isChosen(filter, choice))
    if (isIdle && !isVersus) return null
    return (
      <Group
        key={`${facets} ${title}`}
        title={title}
        isOpen={!isFolded || choices.some((choice) => isChosen(filter, choice))}
      >
        {isVersus && (
          <Select
            label="Other run"
            hideLabel
            placeholder="Choose a run"
            options={others.map(({ id, name }) => ({ id, label: name }))}
            value={filter.versus}
            onChange={(versus) => onChange({ ...filter, versus })}
          />
        )}
        {facets.includes('reviewed') && hasReviewers && (
          <Select
            label="Whose work"
            hideLabel
            options={[
              { id: ALL_PEOPLE, label: 'By anyone', description: 'Models left out' },
              ...reviewers.map((one) => ({ id: one.id, label: `By ${reviewerLabel(one)}` })),
            ]}
            value={filter.reviewer ?? ALL_PEOPLE}
            onChange={(id) => onChange({ ...filter, reviewer: id === ALL_PEOPLE ? undefined : id })}
          />
        )}
        <Choices choices={choices} filter={filter} counts={counts} onChange={onChange} />
      </Group>
    )
  })
  const search = (field: 'words' | 'traceWords', label: string): ReactNode => (
    <Words
      label={label}
      value={filter[field] ?? ''}
      onChange={(text) => onChange({ ...filter, [field]: text }, Boolean(filter[field]))}
    />
  )
  const iou = filter.run && (
    <Group key="iou" title="Overlap" isOpen>
      <IouFilter filter={filter} bins={counts?.facets.iou} onChange={onChange} />
    </Group>
  )
  return (
    <aside className="filters" aria-label="Filters" ref={panel}>
      <div className="filter-words">
        {search('words', 'Words in the expression')}
        {filter.run && search('traceWords', 'Words in the trace')}
      </div>
      <Group key={filter.like} title="Look-alikes" isOpen={Boolean(filter.like || filter.looks)}>
        <LookAlikes datasetId={datasetId} filter={filter} onChange={onChange} onEmbedded={onEmbedded} />
      </Group>
      {groups.toSpliced(5, 0, iou || null)}
      <Group title="List of ids" isOpen={filter.ids !== undefined}>
        <IdsFilter key={String(filter.ids)} ids={filter.ids ?? []} onChange={(ids) => onChange({ ...filter, ids })} />
      </Group>
    </aside>
  )
})

/** `isOpen` is only where it starts. */
function Group({ title, isOpen, children }: { title: string; isOpen: boolean; children: ReactNode }): ReactNode {
  const [startsOpen] = useState(isOpen)
  return (
    <details className="filter-group" open={startsOpen} aria-label={title}>
      <summary className="eyebrow">
        {title}
        <ChevronRight aria-hidden />
      </summary>
      {children}
    </details>
  )
}

function Words({ label, value, onChange }: { label: string; value: string; onChange(text: string): void }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null)
  const commit = useEffectEvent((text: string) => {
    onChange(text)
    setTyped(null)
  })
  useEffect(() => {
    if (typed === null) return
    const timer = setTimeout(() => commit(typed), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <SearchField
      label={label}
      hideLabel
      placeholder={label}
      maxLength={500}
      value={typed ?? value}
      onChange={setTyped}
    />
  )
}

function Choices({
  choices,
  filter,
  counts,
  onChange,
}: { choices: Choice[] } & Pick<Props, 'filter' | 'counts' | 'onChange'>): ReactNode {
  const [isLong, setLong] = useState(false)
  const [search, setSearch] = useState('')
  const countOf = ({ facet, value }: Choice): number => counts?.facets[facet].get(String(value)) ?? 0
  const most = choices.reduce((max, choice) => Math.max(max, countOf(choice)), 1)
  const canShorten = choices.length > SHORT_LIST + 4
  const matching = choices.filter(({ label }) => !isLong || label.toLowerCase().includes(search.toLowerCase()))
  const limit = canShorten && !isLong ? SHORT_LIST : LONG_LIST
  const shown = matching.filter((choice, index) => index < limit || isChosen(filter, choice))
  return (
    <>
      {isLong && <SearchField label="Find a value" hideLabel placeholder="Find" value={search} onChange={setSearch} />}
      {shown.map((choice) => (
        <div
          key={`${choice.facet} ${choice.value}`}
          className="choice"
          title={choice.hint ?? choice.label}
          style={{ '--share': countOf(choice) / most } as CSSProperties}
        >
          <Checkbox isSelected={isChosen(filter, choice)} onChange={() => onChange(toggled(filter, choice))}>
            {choice.colour && <Swatch colour={choice.colour} />}
            <span className="truncate grow">{choice.label}</span>{' '}
            <span className="muted small number">{counts && formatCount(countOf(choice))}</span>
          </Checkbox>
        </div>
      ))}
      {(canShorten || isLong) && (
        <Button variant="quiet" size="small" onPress={() => setLong(!isLong)}>
          {isLong ? 'Show fewer' : `Show all ${formatCount(choices.length)}`}
        </Button>
      )}
    </>
  )
}
