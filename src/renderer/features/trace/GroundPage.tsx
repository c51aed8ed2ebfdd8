import { useQuery } from '@tanstack/react-query'
import { ImagePlus, ScanSearch } from 'lucide-react'
import { type FormEvent, type ReactNode, useState } from 'react'
import { FileTrigger } from 'react-aria-components'
import { useSearch } from 'wouter'
import type { Picture } from '../../../contract/traces.ts'
import type { PinnedSettings, Settings } from '../../../core/agent/settings.ts'
import type { Trace } from '../../../core/agent/trace.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { pinned } from '../../../core/methods/resolve-config.ts'
import { orpc } from '../../api.ts'
import { Button, EmptyState, Loaded, Page, TextField } from '../../ui/index.ts'
import { Viewer } from '../../viewer/Viewer.tsx'
import { GroundingStatus } from './GroundingStatus.tsx'
import { ModelFields, Warnings } from './ModelFields.tsx'
import { pictureUrl } from './picture-url.ts'
import { resultOf, useReading } from './reading.ts'
import { useDrop } from './use-drop.ts'
import { useGrounding } from './use-grounding.ts'
import { type TabId, Workbench } from './Workbench.tsx'

/** Grounds a picture that belongs to no dataset. */
export function GroundPage(): ReactNode {
  useSearch()
  const address = new URLSearchParams(location.search)
  const id = address.get('picture')
  const name = address.get('name') ?? 'Picture'
  const [settings, setSettings] = useState(() => pinned(null))
  const size = useQuery(orpc.traces.pictureSize.queryOptions({ input: { picture: id ?? '' }, enabled: id !== null }))
  if (id && size.data) {
    const picture = { id, name, isMissing: false, size: size.data }
    return <DroppedPicture key={id} picture={picture} settings={settings} onSettings={setSettings} />
  }
  return (
    <Page title="Ground a picture" actions={id && <ChooseButton />}>
      {id ? (
        <Loaded query={size}>{() => null}</Loaded>
      ) : (
        <EmptyState icon={ImagePlus} title="Drop a picture anywhere on the window" action={<ChooseButton isPrimary />}>
          Or paste one. Then say which object you mean, and read how the agent found it.
        </EmptyState>
      )}
    </Page>
  )
}

function ChooseButton({ isPrimary }: { isPrimary?: boolean }): ReactNode {
  const { open, isPending } = useDrop()
  return (
    <FileTrigger acceptedFileTypes={['image/*']} onSelect={(files) => open([...(files ?? [])])}>
      <Button variant={isPrimary ? 'primary' : 'secondary'} icon={ImagePlus} isPending={isPending}>
        Choose a picture…
      </Button>
    </FileTrigger>
  )
}

interface Props {
  picture: Picture
  settings: PinnedSettings
  onSettings(settings: PinnedSettings): void
}

function DroppedPicture({ picture, settings, onSettings }: Props): ReactNode {
  const [query, setQuery] = useState('')
  const camera = useState(FITTED)
  const grounding = useGrounding()
  const trace = grounding.data

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (query.trim()) grounding.mutate({ picture: picture.id, query, settings })
  }

  const actions = (
    <>
      {trace && (
        <Button icon={ScanSearch} onPress={grounding.cancel}>
          New query
        </Button>
      )}
      <ChooseButton />
    </>
  )
  return (
    <Page layout="fill" title={trace?.query ?? picture.name} actions={actions}>
      <div className="workbench">
        {trace ? (
          <Grounded picture={picture} trace={trace} settings={grounding.variables?.settings ?? settings} />
        ) : (
          <>
            <div className="workbench-main">
              <Viewer src={pictureUrl(picture)} size={picture.size} alt={picture.name} camera={camera} marks={[]} />
            </div>
            <form className="workbench-side" onSubmit={submit}>
              <div className="side-scroll stack">
                <div className="row end">
                  <TextField
                    className="grow"
                    label="Which object?"
                    placeholder="the cup on the left"
                    autoFocus
                    value={query}
                    onChange={setQuery}
                  />
                  <Button type="submit" variant="primary" icon={ScanSearch} isDisabled={!query.trim()}>
                    Ground
                  </Button>
                </div>
                <GroundingStatus grounding={grounding} />
                <ModelFields settings={settings} onChange={onSettings} />
                <Warnings settings={settings} />
              </div>
            </form>
          </>
        )}
      </div>
    </Page>
  )
}

function Grounded({ picture, trace, settings }: { picture: Picture; trace: Trace; settings: Settings }): ReactNode {
  const [tab, setTab] = useState<TabId>('stages')
  const reading = useReading(picture, resultOf(trace), null)
  return (
    <Workbench
      reading={reading}
      expression={trace.query}
      settings={settings}
      tab={tab}
      onTab={setTab}
      facts={picture.name}
    />
  )
}
