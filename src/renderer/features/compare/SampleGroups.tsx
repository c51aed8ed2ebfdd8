import { useQueries, useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { ListRequest } from '../../../contract/compare.ts'
import { orpc } from '../../api.ts'
import { formatCount, Loaded, Loading, MISS_TEXT } from '../../ui/index.ts'

interface Props {
  request: ListRequest
  /** The runs that are wrong on these samples. */
  wrongIds: readonly number[]
  /** The cards of one group, under its heading. */
  cardsOf(sampleIds: number[], heading: ReactNode): ReactNode
}

function Group({
  title,
  detail,
  ids,
  cardsOf,
}: { title: string; detail?: string | undefined; ids: number[] } & Pick<Props, 'cardsOf'>): ReactNode {
  if (ids.length === 0) return null
  return (
    <section aria-label={title}>
      {cardsOf(
        ids,
        <>
          <h3>
            {title} <span className="muted number">{formatCount(ids.length)}</span>
          </h3>
          <span className="muted small">{detail}</span>
        </>,
      )}
    </section>
  )
}

export function ByMiss({ request, wrongIds, cardsOf }: Props): ReactNode {
  const groups = useQuery(orpc.compare.groups.queryOptions({ input: request }))
  const mixed = wrongIds.length > 1 ? 'Different kinds of miss' : wrongIds.length === 1 ? 'Wrong' : 'Correct'
  return (
    <Loaded query={groups}>
      {({ byMiss }) =>
        byMiss.map(({ miss, ids }) => (
          <Group
            key={miss}
            title={miss ? MISS_TEXT[miss].label : mixed}
            detail={miss ? MISS_TEXT[miss].meaning : undefined}
            ids={ids}
            cardsOf={cardsOf}
          />
        ))
      }
    </Loaded>
  )
}

/** By the findings of each wrong run, which are those of its Analyse page. */
export function ByFinding({ request, wrongIds, cardsOf }: Props): ReactNode {
  const searches = useQueries({
    queries: wrongIds.map((runId) => orpc.findings.search.queryOptions({ input: { runId } })),
  })
  const all = searches.flatMap(({ data }) =>
    (data?.findings ?? [])
      .filter(({ pointsAtStake }) => pointsAtStake > 0)
      .map((finding) => ({ ...finding, name: data?.run.name, query: `run=${data?.run.id}&${finding.filter}` })),
  )
  // Several runs may share a weak group, while a habit's samples are each run's own.
  const findings = [...Map.groupBy(all, ({ kind, filter, query }) => (kind === 'weak' ? filter : query)).values()]
  const isReady = searches.every(({ isPending }) => !isPending)
  const input = { ...request, findings: findings.map(([first]) => first?.query ?? '') }
  const groups = useQuery(orpc.compare.groups.queryOptions({ input, enabled: isReady && findings.length > 0 }))
  if (!isReady) return <Loading />
  if (findings.length === 0) return <p className="muted">Nothing stands out in the runs that are wrong here.</p>
  return (
    <Loaded query={groups}>
      {({ byFinding, inNoFinding }) => (
        <>
          {findings
            .map((same, place) => ({ same, ids: byFinding[place] ?? [] }))
            .sort((a, b) => b.ids.length - a.ids.length)
            .map(({ same, ids }) => (
              <Group
                key={same[0]?.query}
                title={`Where ${same[0]?.where}`}
                detail={`A finding of ${same.map(({ name }) => name).join(' and ')}`}
                ids={ids}
                cardsOf={cardsOf}
              />
            ))}
          <Group title="In no finding" ids={inNoFinding} cardsOf={cardsOf} />
        </>
      )}
    </Loaded>
  )
}
