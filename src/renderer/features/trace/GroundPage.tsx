import { useQuery } from '@tanstack/react-query'
import { ImagePlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useSearch } from 'wouter'
import { pinned } from '../../../core/methods/resolve-config.ts'
import { configFrom } from '../../../core/runs/layers.ts'
import { orpc } from '../../api.ts'
import { EmptyState, Loaded, Page } from '../../ui/index.ts'
import { ChooseButton } from './ground/ChooseButton.tsx'
import { ExpressionForm } from './ground/ExpressionForm.tsx'
import { KeptList } from './ground/KeptList.tsx'
import { KeptResult } from './ground/KeptResult.tsx'
import './ground/ground.css'

/** Grounds an image that belongs to no dataset, and shows those grounded before. */
export function GroundPage(): ReactNode {
  useSearch()
  const address = new URLSearchParams(location.search)
  const id = address.get('image')
  const name = address.get('name') ?? 'Image'
  const keptId = Number(address.get('kept'))
  const [settings, setSettings] = useState(() =>
    pinned(configFrom({ isForOwnImage: true, patches: [{ filter: { benchmark: false } }] }).settings),
  )
  const size = useQuery(orpc.traces.imageSize.queryOptions({ input: { image: id ?? '' }, enabled: id !== null }))
  if (id && size.data) {
    const image = { id, name, isMissing: false, size: size.data }
    if (keptId) return <KeptResult key={keptId} id={keptId} image={image} />
    return <ExpressionForm key={id} image={image} settings={settings} onSettings={setSettings} />
  }
  return (
    <Page title="Ground an image" actions={id && <ChooseButton />}>
      {id ? (
        <Loaded query={size}>{() => null}</Loaded>
      ) : (
        <>
          <EmptyState icon={ImagePlus} title="Drop an image anywhere on the window" action={<ChooseButton isPrimary />}>
            Or paste one. Then say which object you mean, and read how the models found it.
          </EmptyState>
          <KeptList title="Grounded before" />
        </>
      )}
    </Page>
  )
}
