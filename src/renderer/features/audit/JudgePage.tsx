import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, ChevronLeft, ChevronRight, Undo2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Redirect, useLocation, useParams } from 'wouter'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatCount, IconButton, LinkButton, Loaded, Notice, Page, ProgressBar, useShortcuts } from '../../ui/index.ts'
import { useEditState } from '../edits/Edits.tsx'
import { ReviewerMenu } from '../review/ReviewerMenu.tsx'
import { Judging } from './Judging.tsx'
import { useAuditQueue } from './use-audit-queue.ts'

/** An audit's queue, one label at a time. */
export function JudgePage(): ReactNode {
  const params = useParams()
  const setId = Number(params.id)
  const [, navigate] = useLocation()
  const set = useQuery(orpc.reviewSets.list.queryOptions()).data?.find(({ id }) => id === setId)
  const queue = useAuditQueue(setId, Number(params.sampleId))
  const { entries, place, item, judged, next, go } = queue
  const { canUndo } = useEditState()
  const all = entries.data ?? []
  const [previous, entry, following] = [all[place - 1], all[place], all[place + 1]]
  const back = (): void => navigate(routes.review(setId))
  useShortcuts('Move', [
    { keys: 'ArrowLeft', label: 'Previous label', run: () => go(previous) },
    { keys: 'ArrowRight', label: 'Next label', run: () => go(following) },
  ])
  const first = next ?? all[0]
  if (!entry && first) return <Redirect to={routes.audit(setId, first.sampleId)} replace />

  const actions = (
    <>
      {entry && (
        <div className="queue-progress">
          <ProgressBar
            label="Judged"
            value={judged / all.length}
            detail={`${formatCount(judged)} of ${formatCount(all.length)}`}
          />
        </div>
      )}
      <IconButton icon={ChevronLeft} label="Previous label" isDisabled={!previous} onPress={() => go(previous)} />
      {entry && <span className="muted number">{formatCount(place + 1)}</span>}
      <IconButton icon={ChevronRight} label="Next label" isDisabled={!following} onPress={() => go(following)} />
      <IconButton icon={Undo2} label="Undo" isDisabled={!canUndo} onPress={queue.undo} />
      <ReviewerMenu />
    </>
  )
  const done = judged === all.length && (
    <Notice
      tone="good"
      action={
        <LinkButton size="small" href={routes.review(setId)}>
          Report <kbd>Esc</kbd>
        </LinkButton>
      }
    >
      You have judged every label.
    </Notice>
  )
  return (
    <Page
      layout="fill"
      title={set?.name ?? 'Audit'}
      leading={<IconButton icon={ArrowLeft} label="The audit's report" onPress={back} />}
      actions={actions}
    >
      {entry && item ? (
        <Loaded query={item}>
          {(loaded) => (
            <Judging key={loaded.sampleId} item={loaded} entry={entry} queue={queue} onLeave={back}>
              {done}
            </Judging>
          )}
        </Loaded>
      ) : (
        <Loaded query={entries}>{() => null}</Loaded>
      )}
    </Page>
  )
}
