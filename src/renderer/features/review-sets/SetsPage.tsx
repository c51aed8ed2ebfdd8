import { useQuery } from '@tanstack/react-query'
import { ClipboardCheck, Dices, Inbox } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { drawInWords } from '../../../contract/review-sets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, EmptyState, LinkButton, Loaded, Page, Panel } from '../../ui/index.ts'
import { JobCard } from '../datasets/JobCard.tsx'
import { SharedRunDialog } from '../datasets/SharedRunDialog.tsx'
import { useJobs } from '../datasets/use-job.ts'
import { AuditButton } from '../labels/AuditButton.tsx'
import { ReviewerMenu } from '../review/ReviewerMenu.tsx'
import { useMe } from '../review/use-reviewer.ts'
import { DrawDialog } from './DrawDialog.tsx'
import { ReviewButton, SetProgress } from './Progress.tsx'

export function SetsPage(): ReactNode {
  const sets = useQuery(orpc.reviewSets.list.queryOptions())
  const hasRuns = useQuery(orpc.runs.list.queryOptions()).data?.length !== 0
  const jobs = useJobs().data ?? []
  const { isBlind } = useMe()
  const [dialog, setDialog] = useState<'draw' | 'shared' | null>(null)
  const close = (): void => setDialog(null)
  const ways = (
    <>
      <Button icon={Inbox} onPress={() => setDialog('shared')}>
        Import a shared set
      </Button>
      {!isBlind && <AuditButton />}
      {!isBlind && (
        <Button
          icon={Dices}
          variant={sets.data?.length ? 'secondary' : 'primary'}
          isDisabled={!hasRuns}
          onPress={() => setDialog('draw')}
        >
          Draw a set
        </Button>
      )}
    </>
  )
  return (
    <Page title="Review" layout="narrow" toolbar={<ReviewerMenu />} actions={Boolean(sets.data?.length) && ways}>
      {!isBlind && jobs.toReversed().map((job) => <JobCard key={job.id} job={job} shown={new Set()} />)}
      <Loaded query={sets}>
        {(list) =>
          list.length > 0 ? (
            list.map((set) => (
              <Panel
                key={set.id}
                title={set.name}
                description={isBlind || set.audit ? drawInWords(set) : `${set.runName}: ${drawInWords(set)}`}
                actions={
                  <>
                    <LinkButton href={routes.review(set.id)}>{isBlind ? 'Open' : 'Report'}</LinkButton>
                    <ReviewButton set={set} />
                  </>
                }
              >
                <SetProgress set={set} />
              </Panel>
            ))
          ) : (
            <EmptyState icon={ClipboardCheck} title="No review set yet" action={ways}>
              Tags on whatever you happened to open say nothing about a run. Draw a random set of its failures and tag
              those, and each tag gets a share, an interval and the reviewers' agreement.
              {!hasRuns && ' Make or import a run first.'}
            </EmptyState>
          )
        }
      </Loaded>
      {dialog === 'draw' && <DrawDialog onClose={close} />}
      {dialog === 'shared' && <SharedRunDialog onClose={close} />}
    </Page>
  )
}
