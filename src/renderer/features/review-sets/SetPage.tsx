import { useQuery } from '@tanstack/react-query'
import { ArrowLeft, Bot, Ellipsis, EyeOff, FileInput, LayoutGrid, Send, Trash2, Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation, useParams } from 'wouter'
import { drawInWords, queueOf, type ReviewSet } from '../../../contract/review-sets.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import {
  Badge,
  Button,
  EmptyState,
  IconButton,
  LinkButton,
  Loaded,
  Menu,
  MenuItem,
  MenuSeparator,
  Page,
  Panel,
  runColour,
} from '../../ui/index.ts'
import { useExport } from '../export/use-export.tsx'
import { ReviewerMenu } from '../review/ReviewerMenu.tsx'
import { useMe, useVisibleFilter } from '../review/use-reviewer.ts'
import { DeleteDialog } from '../trash/DeleteDialog.tsx'
import { AuditReport } from './AuditReport.tsx'
import { ImportTagsDialog } from './ImportTagsDialog.tsx'
import { ReviewButton, SetProgress } from './Progress.tsx'
import { ProposeDialog, ProposeJob } from './Proposing.tsx'
import { ReviewersDialog } from './ReviewersDialog.tsx'
import { SetComparisonPanel } from './SetComparison.tsx'
import { SetReportPanels } from './SetReport.tsx'

export function SetPage(): ReactNode {
  const setId = Number(useParams().id)
  const sets = useQuery(orpc.reviewSets.list.queryOptions())
  const set = sets.data?.find(({ id }) => id === setId)
  if (set)
    return <Chosen key={set.id} set={set} others={sets.data?.filter((other) => other !== set && !other.audit) ?? []} />
  const gone = (
    <EmptyState
      title="This review set no longer exists"
      action={<LinkButton href={routes.review()}>All sets</LinkButton>}
    />
  )
  return (
    <Page title="Review">
      <Loaded query={sets}>{() => sets.isFetching || gone}</Loaded>
    </Page>
  )
}

function Chosen({ set, others }: { set: ReviewSet; others: ReviewSet[] }): ReactNode {
  const [, navigate] = useLocation()
  const { isBlind } = useMe()
  const report = useQuery(
    orpc.reviewSets.report.queryOptions({ input: { setId: set.id }, enabled: !isBlind && !set.audit }),
  )
  const [dialog, setDialog] = useState<'reviewers' | 'import' | 'propose' | 'delete' | null>(null)
  const close = (): void => setDialog(null)
  const sending = useExport()
  const filter = useVisibleFilter(queueOf(set))
  const work = set.audit ? 'verdicts' : 'tags'
  const actions = (
    <>
      <ReviewerMenu />
      <Menu
        trigger={
          <Button icon={Send} isPending={sending.isPending}>
            Share
          </Button>
        }
      >
        <MenuItem
          description={`Imported again, it brings a colleague's ${work} back here`}
          onAction={() => sending.mutate({ format: 'bundle', filter })}
        >
          {`The set, with its ${work}`}
        </MenuItem>
        <MenuItem
          description="For a colleague who does not have them"
          onAction={() => sending.mutate({ format: 'bundle', filter, withImages: true })}
        >
          With the images too
        </MenuItem>
        {!isBlind && !set.audit && (
          <MenuItem
            description="Each sample with every reviewer's tags"
            onAction={() => sending.mutate({ format: 'jsonl', filter })}
          >
            JSONL
          </MenuItem>
        )}
      </Menu>
      <ReviewButton set={set} />
      <Menu trigger={<IconButton icon={Ellipsis} label="More for this set" />}>
        <MenuItem icon={LayoutGrid} href={routes.browse(queueOf(set))}>
          Open in the grid
        </MenuItem>
        {!set.audit && (
          <>
            <MenuItem icon={Users} onAction={() => setDialog('reviewers')}>
              Choose its reviewers…
            </MenuItem>
            <MenuItem icon={FileInput} onAction={() => setDialog('import')}>
              Import tags from a file…
            </MenuItem>
            <MenuItem icon={Bot} onAction={() => setDialog('propose')}>
              Let a model propose tags…
            </MenuItem>
          </>
        )}
        <MenuSeparator />
        <MenuItem icon={Trash2} danger onAction={() => setDialog('delete')}>
          Delete the set…
        </MenuItem>
      </Menu>
    </>
  )
  return (
    <Page
      title={set.name}
      leading={<IconButton icon={ArrowLeft} label="All sets" onPress={() => navigate(routes.review())} />}
      toolbar={!isBlind && !set.audit && <Badge colour={runColour(set.runId)}>{set.runName}</Badge>}
      actions={actions}
    >
      <Panel
        title="Progress"
        description={`${drawInWords(set)}.${set.audit ? '' : ' A sample counts once it has a tag, a note or the mark “Reviewed”.'}`}
      >
        <SetProgress set={set} />
        <ProposeJob setId={set.id} />
      </Panel>
      {isBlind ? (
        <EmptyState icon={EyeOff} title="The report is hidden while you review blind">
          Leave blind mode from the menu under your name.
        </EmptyState>
      ) : set.audit ? (
        <AuditReport setId={set.id} />
      ) : (
        <>
          <Loaded query={report}>{(loaded) => <SetReportPanels report={loaded} />}</Loaded>
          {others.length > 0 && <SetComparisonPanel set={set} others={others} />}
        </>
      )}
      {sending.progress}
      {dialog === 'reviewers' && <ReviewersDialog set={set} onClose={close} />}
      {dialog === 'import' && <ImportTagsDialog runId={set.runId} onClose={close} />}
      {dialog === 'propose' && <ProposeDialog setId={set.id} onClose={close} />}
      {dialog === 'delete' && (
        <DeleteDialog
          kind="set"
          id={set.id}
          name={set.name}
          onClose={close}
          onDeleted={() => navigate(routes.review())}
        />
      )}
    </Page>
  )
}
