import { QueryClientProvider, useQuery } from '@tanstack/react-query'
import { Compass, EyeOff } from 'lucide-react'
import { type ComponentType, lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { RouterProvider } from 'react-aria-components'
import { Route, Switch, useLocation } from 'wouter'
import { createQueryClient, orpc } from './api.ts'
import { Edits } from './features/edits/Edits.tsx'
import { useMe } from './features/review/use-reviewer.ts'
import { DropAnywhere } from './features/trace/DropAnywhere.tsx'
import { routes } from './routes.ts'
import { Navigation } from './shell/Navigation.tsx'
import { PageBoundary } from './shell/PageBoundary.tsx'
import {
  Button,
  closeOutdatedToasts,
  createToastQueue,
  EmptyState,
  explained,
  LinkButton,
  Loaded,
  Loading,
  Page,
  Shortcuts,
  showToast,
  Toasts,
  useHeldKeys,
  WorkspaceKey,
} from './ui/index.ts'

function page(load: () => Promise<ComponentType>): ComponentType {
  return lazy(async () => ({ default: await load() }))
}

const PAGES: Record<string, ComponentType> = {
  '/': page(async () => (await import('./features/home/HomePage.tsx')).HomePage),
  '/browse': page(async () => (await import('./features/browse/BrowsePage.tsx')).BrowsePage),
  '/sample/:id': page(async () => (await import('./features/sample/TracePage.tsx')).TracePage),
  '/review': page(async () => (await import('./features/review-sets/SetsPage.tsx')).SetsPage),
  '/review/:id': page(async () => (await import('./features/review-sets/SetPage.tsx')).SetPage),
  '/review/:id/judge/:sampleId?': page(async () => (await import('./features/audit/JudgePage.tsx')).JudgePage),
  '/ground': page(async () => (await import('./features/trace/GroundPage.tsx')).GroundPage),
  '/annotate': page(async () => (await import('./features/annotate/AnnotatePage.tsx')).AnnotatePage),
  '/runs': page(async () => (await import('./features/runs/RunsPage.tsx')).RunsPage),
  '/series/:id': page(async () => (await import('./features/series/SeriesPage.tsx')).SeriesPage),
  '/series/:id/sample/:sampleId': page(async () => (await import('./features/series/StepsPage.tsx')).StepsPage),
  '/settings': page(async () => (await import('./features/settings/SettingsPage.tsx')).SettingsPage),
  '/datasets': page(async () => (await import('./features/datasets/DatasetsPage.tsx')).DatasetsPage),
  '/compare': page(async () => (await import('./features/compare/ComparePage.tsx')).ComparePage),
  '/compare/sample/:id': page(async () => (await import('./features/compare/CompareSamplePage.tsx')).CompareSamplePage),
  '/probes': page(async () => (await import('./features/probes/ProbesPage.tsx')).ProbesPage),
  '/probes/samples': page(async () => (await import('./features/probes/PairsPage.tsx')).PairsPage),
  '/analyse/:runId?': page(async () => (await import('./features/analyse/AnalysePage.tsx')).AnalysePage),
}

/** They are about runs by name. */
const NOT_WHILE_BLIND = /^\/($|runs|series|analyse|probes|compare|prompts)/

export function App(): ReactNode {
  const [path, navigate] = useLocation()
  const [toasts] = useState(createToastQueue)
  const [queries] = useState(() =>
    createQueryClient(
      (error) => showToast(toasts, { message: explained(error), tone: 'bad' }),
      () => closeOutdatedToasts(toasts),
    ),
  )
  const [, section] = path.split('/')
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the change of section that outdates them
  useEffect(() => closeOutdatedToasts(toasts), [toasts, section])
  return (
    <QueryClientProvider client={queries}>
      <RouterProvider navigate={(to) => navigate(to)}>
        <Toasts queue={toasts}>
          <Shortcuts>
            <div className="shell">
              <Navigation />
              <main>
                <InWorkspace>
                  <PageBoundary path={path}>
                    <Pages path={path} />
                  </PageBoundary>
                </InWorkspace>
              </main>
            </div>
            <DropAnywhere />
          </Shortcuts>
        </Toasts>
      </RouterProvider>
    </QueryClientProvider>
  )
}

function InWorkspace({ children }: { children: ReactNode }): ReactNode {
  const info = useQuery(orpc.system.info.queryOptions())
  useHeldKeys(info.isPending)
  return (
    <Loaded query={info}>
      {({ workspaceKey }) => (
        <WorkspaceKey key={workspaceKey} value={workspaceKey}>
          <MyEdits>{children}</MyEdits>
        </WorkspaceKey>
      )}
    </Loaded>
  )
}

function MyEdits({ children }: { children: ReactNode }): ReactNode {
  return <Edits reviewerId={useMe().id}>{children}</Edits>
}

function Pages({ path }: { path: string }): ReactNode {
  const me = useMe()
  if (me.isBlind && NOT_WHILE_BLIND.test(path)) {
    const actions = (
      <>
        <LinkButton variant="primary" href={routes.review()}>
          Go to the review sets
        </LinkButton>
        <Button onPress={() => me.choose({ isBlind: false })}>Leave blind mode</Button>
      </>
    )
    return (
      <Page title="Blind mode">
        <EmptyState icon={EyeOff} title="This page names the runs, and you are reviewing blind" action={actions} />
      </Page>
    )
  }
  return (
    <Suspense fallback={<PageLoading />}>
      <Switch>
        {Object.entries(PAGES).map(([pattern, Content]) => (
          <Route key={pattern} path={pattern}>
            <Content />
          </Route>
        ))}
        <Route component={NoSuchPage} />
      </Switch>
    </Suspense>
  )
}

function PageLoading(): ReactNode {
  useHeldKeys(true)
  return <Loading />
}

function NoSuchPage(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState
        icon={Compass}
        title="There is no such page"
        action={<LinkButton href={routes.home()}>Go home</LinkButton>}
      />
    </Page>
  )
}
