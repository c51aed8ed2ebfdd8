import { useMutation, useQuery } from '@tanstack/react-query'
import { BookmarkPlus, Download, ScanSearch, SquareArrowOutUpRight, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import type { KeptGrounding } from '../../../../contract/groundings.ts'
import type { Image } from '../../../../contract/traces.ts'
import { api, orpc } from '../../../api.ts'
import { routes } from '../../../routes.ts'
import { Button, IconButton, Loaded, Menu, MenuItem, Page, useToast } from '../../../ui/index.ts'
import { saveFile } from '../../../ui/save-file.ts'
import { resultOf, useInspection } from '../inspection.ts'
import { type TabId, Workbench } from '../Workbench.tsx'
import { groundAddress } from './address.ts'
import { ChooseButton } from './ChooseButton.tsx'

export function KeptResult({ id, image }: { id: number; image: Image }): ReactNode {
  const [, navigate] = useLocation()
  const kept = useQuery(orpc.traces.kept.get.queryOptions({ input: { id } }))
  const actions = (
    <>
      <Button icon={ScanSearch} onPress={() => navigate(groundAddress(image.id, image.name))}>
        New query
      </Button>
      {kept.data && <Actions kept={kept.data} />}
      <ChooseButton />
    </>
  )
  return (
    <Page layout="fill" title={kept.data?.trace.query ?? image.name} actions={actions}>
      <Loaded query={kept}>{(data) => <Grounded image={image} kept={data} />}</Loaded>
    </Page>
  )
}

function Actions({ kept: { id, image, name, sampleId, trace } }: { kept: KeptGrounding }): ReactNode {
  const [, navigate] = useLocation()
  const toast = useToast()
  const exporting = useMutation({
    mutationFn: async (format: 'png' | 'json') => saveFile(await api.traces.kept.file({ id, format })),
    meta: { keepsQueries: true },
    onSuccess: (message) => message && toast(message),
  })
  const saving = useMutation({
    mutationFn: () => api.traces.kept.saveAsSample({ id }),
    onSuccess: () => toast('Saved as a sample, with a model-proposed label.'),
  })
  const deleting = useMutation({
    mutationFn: () => api.traces.kept.delete({ id }),
    meta: { keepsQueries: true },
    onSuccess: () => navigate(groundAddress(image, name), { replace: true }),
  })
  return (
    <>
      {sampleId === null ? (
        <Button
          icon={BookmarkPlus}
          isDisabled={trace.error !== null}
          isPending={saving.isPending}
          onPress={() => saving.mutate()}
        >
          Save as a sample
        </Button>
      ) : (
        <Button icon={SquareArrowOutUpRight} onPress={() => navigate(routes.sample(sampleId))}>
          Open its sample
        </Button>
      )}
      <Menu
        trigger={
          <Button icon={Download} isPending={exporting.isPending}>
            Export
          </Button>
        }
      >
        <MenuItem description="With the answer drawn on it" onAction={() => exporting.mutate('png')}>
          Image (PNG)
        </MenuItem>
        <MenuItem description="The box, the confidence and the whole trace" onAction={() => exporting.mutate('json')}>
          Result (JSON)
        </MenuItem>
      </Menu>
      <IconButton icon={Trash2} label="Delete this grounding" onPress={() => deleting.mutate()} />
    </>
  )
}

function Grounded({ image, kept: { trace, record, settings } }: { image: Image; kept: KeptGrounding }): ReactNode {
  const [tab, setTab] = useState<TabId>('stages')
  const inspection = useInspection(image, resultOf(trace), null)
  return (
    <div className="workbench">
      <Workbench
        inspection={inspection}
        expression={trace.query}
        record={record}
        settings={settings}
        tab={tab}
        onTab={setTab}
        facts={image.name}
      />
    </div>
  )
}
