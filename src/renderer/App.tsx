import { QueryClientProvider } from '@tanstack/react-query'
import { Compass } from 'lucide-react'
import { type ComponentType, lazy, type ReactNode, Suspense, useState } from 'react'
import { RouterProvider } from 'react-aria-components'
import { Route, Switch, useLocation } from 'wouter'
import { createQueryClient } from './api.ts'
import { ReviewHistory } from './features/review/ReviewHistory.tsx'
import { DropAnywhere } from './features/trace/DropAnywhere.tsx'
import { routes } from './routes.ts'
import { Navigation } from './shell/Navigation.tsx'
import { PageBoundary } from './shell/PageBoundary.tsx'
import {
  createToastQueue,
  EmptyState,
  explained,
  LinkButton,
  Loading,
  Page,
  Shortcuts,
  showToast,
  Toasts,
} from './ui/index.ts'

function page(load: () => Promise<ComponentType>): ComponentType {
  return lazy(async () => ({ default: await load() }))
}

const PAGES: Record<string, ComponentType> = {
  '/': page(async () => (await import('./features/home/HomePage.tsx')).HomePage),
  '/browse': page(async () => (await import('./features/browse/BrowsePage.tsx')).BrowsePage),
  '/sample/:id': page(async () => (await import('./features/sample/TracePage.tsx')).TracePage),
  '/ground': page(async () => (await import('./features/trace/GroundPage.tsx')).GroundPage),
  '/annotate': page(async () => (await import('./features/annotate/AnnotatePage.tsx')).AnnotatePage),
  '/runs': page(async () => (await import('./features/runs/RunsPage.tsx')).RunsPage),
  '/settings': page(async () => (await import('./features/settings/SettingsPage.tsx')).SettingsPage),
  '/datasets': page(async () => (await import('./features/datasets/DatasetsPage.tsx')).DatasetsPage),
  '/compare': page(async () => (await import('./features/compare/ComparePage.tsx')).ComparePage),
  '/compare/sample/:id': page(async () => (await import('./features/compare/CompareSamplePage.tsx')).CompareSamplePage),
  '/analyse/:runId?': page(async () => (await import('./features/analyse/AnalysePage.tsx')).AnalysePage),
}

export function App(): ReactNode {
  const [path, navigate] = useLocation()
  const [toasts] = useState(createToastQueue)
  const [queries] = useState(() =>
    createQueryClient((error) => showToast(toasts, { message: explained(error), tone: 'bad' })),
  )
  return (
    <QueryClientProvider client={queries}>
      <RouterProvider navigate={(to) => navigate(to)}>
        <Toasts queue={toasts}>
          <Shortcuts>
            <ReviewHistory>
              <div className="shell">
                <Navigation />
                <main>
                  <PageBoundary path={path}>
                    <Suspense fallback={<Loading />}>
                      <Switch>
                        {Object.entries(PAGES).map(([pattern, Content]) => (
                          <Route key={pattern} path={pattern}>
                            <Content />
                          </Route>
                        ))}
                        <Route component={NoSuchPage} />
                      </Switch>
                    </Suspense>
                  </PageBoundary>
                </main>
              </div>
              <DropAnywhere />
            </ReviewHistory>
          </Shortcuts>
        </Toasts>
      </RouterProvider>
    </QueryClientProvider>
  )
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
