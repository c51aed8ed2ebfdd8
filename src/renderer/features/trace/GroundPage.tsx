import { useQuery } from '@tanstack/react-query'
import { ImagePlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useSearch } from 'wouter'
import { pinned } from '../../../core/methods/resolve-config.ts'
import { configFrom } from '../../../core/runs/layers.ts'
import { orpc } from '../../api.ts'
import { EmptyState, Loaded, Page } from '../../ui/index.ts'
import { ChooseButton } from './ground/ChooseButton.tsx'
import { KeptList } from './ground/KeptList.tsx'
import { KeptResult } from './ground/KeptResult.tsx'
import { QueryForm } from './ground/QueryForm.tsx'
import './ground/ground.css'

/** Grounds a picture that belongs to no dataset, and shows those grounded before. */
export function GroundPage(): ReactNode {
  useSearch()
  const address = new URLSearchParams(location.search)
  const id = address.get('picture')
  const name = address.get('name') ?? 'Picture'
  const keptId = Number(address.get('kept'))
  const [settings, setSettings] = useState(() =>
    pinned(configFrom({ isForOwnImage: true, patches: [{ filter: { benchmark: false } }] }).settings),
  )
  const size = useQuery(orpc.traces.pictureSize.queryOptions({ input: { picture: id ?? '' }, enabled: id !== null }))
  if (id && size.data) {
    const picture = { id, name, isMissing: false, size: size.data }
    if (keptId) return <KeptResult key={keptId} id={keptId} picture={picture} />
    return <QueryForm key={id} picture={picture} settings={settings} onSettings={setSettings} />
  }
  return (
    <Page title="Ground a picture" actions={id && <ChooseButton />}>
      {id ? (
        <Loaded query={size}>{() => null}</Loaded>
      ) : (
        <>
          <EmptyState
            icon={ImagePlus}
            title="Drop a picture anywhere on the window"
            action={<ChooseButton isPrimary />}
          >
            Or paste one. Then say which object you mean, and read how the agent found it.
          </EmptyState>
          <KeptList title="Grounded before" />
        </>
      )}
    </Page>
  )
}
