import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowLeft, ChevronLeft, ChevronRight, LayoutGrid } from 'lucide-react'
import type { ReactNode } from 'react'
import { Link, useLocation } from 'wouter'
import { useSearch } from 'wouter/use-browser-location'
import type { SampleCard } from '../../../contract/compare.ts'
import { PAIR_GROUPS, type PairCard, type PairGroup } from '../../../contract/probes.ts'
import { PROBE_NAMES, PROBES, type ProbeName } from '../../../core/probes/probes.ts'
import { SKIPS } from '../../../core/probes/skips.ts'
import { orpc } from '../../api.ts'
import { routes, useUrlDraw, useUrlRuns } from '../../routes.ts'
import {
  Badge,
  EmptyState,
  formatCount,
  IconButton,
  LinkButton,
  Loaded,
  Page,
  Select,
  useShortcuts,
  Verdict,
} from '../../ui/index.ts'
import { answerMarks } from '../../viewer/BoxMark.tsx'
import { Thumbnail } from '../../viewer/Thumbnail.tsx'
import './probes.css'

const PAGE = 24
const GROUPS = Object.keys(PAIR_GROUPS) as PairGroup[]

/** The samples behind a figure of the probes, each beside its source. */
export function PairsPage(): ReactNode {
  const [, navigate] = useLocation()
  const asked = new URLSearchParams(useSearch())
  const [[runId = 0], draw] = [useUrlRuns(), useUrlDraw()]
  const named = PROBE_NAMES.filter((name) => asked.get('probes')?.split(',').includes(name))
  const probes = named.length > 0 ? named : [...PROBE_NAMES]
  const group = GROUPS.find((each) => each === asked.get('group')) ?? 'all'
  const offset = Math.max(0, Math.trunc(Number(asked.get('from'))) || 0)
  const report = useQuery(orpc.probes.report.queryOptions({ input: { runId, draw } })).data
  const query = useQuery(
    orpc.probes.pairs.queryOptions({
      input: { runId, draw, probes, group, offset, limit: PAGE },
      placeholderData: keepPreviousData,
    }),
  )
  const total = query.data?.counts[group] ?? 0
  const one = probes.length === 1 ? report?.probes.find(({ name }) => name === probes[0]) : undefined
  const show = (names: readonly ProbeName[], which: PairGroup, from = 0): void =>
    navigate(`${routes.probeSamples(runId, draw, names, which)}${from ? `&from=${from}` : ''}`, { replace: true })
  const turn = (pages: number): void => show(probes, group, offset + pages * PAGE)
  const [isFirst, isLast] = [offset < PAGE, offset + PAGE >= total]
  const back = (): void => navigate(routes.probes([runId], draw))
  useShortcuts('Move', [
    { keys: 'Escape', label: 'Back to the probes', run: back },
    { keys: 'ArrowLeft', label: 'Previous page', run: () => turn(-1), isDisabled: isFirst },
    { keys: 'ArrowRight', label: 'Next page', run: () => turn(1), isDisabled: isLast },
  ])

  const toolbar = (
    <>
      <Select
        label="Probe"
        hideLabel
        placeholder={probes.map((name) => PROBES[name].label).join(', ')}
        options={report?.probes.map(({ name }) => ({ id: name, label: PROBES[name].label })) ?? []}
        value={one?.name}
        onChange={(name) => show([name], group)}
      />
      <Select
        label="Samples"
        hideLabel
        options={GROUPS.filter((id) => id !== 'steady' || id === group || probes.length > 1).map((id) => ({
          id,
          label: `${PAIR_GROUPS[id]} (${formatCount(query.data?.counts[id])})`,
        }))}
        value={group}
        onChange={(which) => show(probes, which)}
      />
    </>
  )
  const actions = (
    <>
      {total > PAGE && (
        <>
          <IconButton icon={ChevronLeft} label="Previous page" isDisabled={isFirst} onPress={() => turn(-1)} />
          <span className="muted number">
            {formatCount(offset + 1)} to {formatCount(Math.min(total, offset + PAGE))}
          </span>
          <IconButton icon={ChevronRight} label="Next page" isDisabled={isLast} onPress={() => turn(1)} />
        </>
      )}
      {one?.run && (
        <LinkButton icon={LayoutGrid} href={routes.browse({ run: one.run.id })}>
          In the grid
        </LinkButton>
      )}
    </>
  )
  return (
    <Page
      title={report ? `${report.run.name} under a probe` : 'Under a probe'}
      leading={<IconButton icon={ArrowLeft} label="Back to the probes" onPress={back} />}
      toolbar={toolbar}
      actions={actions}
    >
      {one && <p>{one.sentence}</p>}
      <Loaded query={query}>
        {({ pairs }) =>
          pairs.length === 0 ? (
            <EmptyState title="There is no such sample">Choose other samples above.</EmptyState>
          ) : (
            <ul
              key={offset}
              className="probe-pairs"
              aria-label="Samples"
              data-single={group === 'skipped' || undefined}
            >
              {pairs.map((pair) => (
                <Pair key={`${pair.probe} ${pair.source.id}`} pair={pair} runId={runId} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  )
}

function Pair({ pair: { probe, source, derived, skip }, runId }: { pair: PairCard; runId: number }): ReactNode {
  const side = (card: SampleCard, ownId: number, foot: ReactNode): ReactNode => (
    <Link className="probe-side" href={routes.sample(card.id, { run: ownId })}>
      <Thumbnail card={card} boxes={answerMarks(card.results[0], runId)} />
      <span className="probe-words">{card.expression}</span>
      <span className="row wrap small">{foot}</span>
    </Link>
  )
  const verdict = ({ results: [result] }: SampleCard): ReactNode => result && <Verdict result={result} />
  return (
    <li>
      {side(
        source,
        runId,
        skip ? (
          <span className="muted">Skipped: {SKIPS[skip]}</span>
        ) : (
          <>
            <span className="muted">Before</span> {verdict(source)}
          </>
        ),
      )}
      {derived &&
        side(
          derived.card,
          derived.runId,
          <>
            <span className="muted">{PROBES[probe].label}</span>
            {/* Any other answer will do for an erased target. */}
            {probe === 'erase' && !derived.isSame ? <Badge>Other answer</Badge> : verdict(derived.card)}
            {derived.isSame && <Badge>Same answer</Badge>}
          </>,
        )}
    </li>
  )
}
