import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { orpc } from '../../api.ts'
import { Page } from '../../ui/index.ts'
import { DevicePanel } from './DevicePanel.tsx'
import { ModelsPanel } from './ModelsPanel.tsx'
import { ServersPanel } from './ServersPanel.tsx'
import { WorkspacePanel } from './WorkspacePanel.tsx'
import './settings.css'

export function SettingsPage(): ReactNode {
  const info = useQuery(orpc.system.info.queryOptions()).data
  return (
    <Page title="Settings" layout="narrow">
      <ServersPanel />
      <ModelsPanel />
      <DevicePanel />
      <WorkspacePanel />
      {info && (
        <p className="muted small breaks">
          Groundscope {info.version}. Datasets, runs, tags and these settings are kept in <code>{info.workspace}</code>.
        </p>
      )}
    </Page>
  )
}
