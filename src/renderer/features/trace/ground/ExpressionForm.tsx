import { ScanSearch } from 'lucide-react'
import { type FormEvent, type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import type { Image } from '../../../../contract/traces.ts'
import type { PinnedSettings } from '../../../../core/config/settings.ts'
import { FITTED } from '../../../../core/geometry/viewport.ts'
import { methodOf } from '../../../../core/methods/index.ts'
import { switchTo } from '../../../../core/methods/options.ts'
import { planOfDraft } from '../../../../core/methods/plan.ts'
import { api } from '../../../api.ts'
import { Button, Checkbox, Page, TextField } from '../../../ui/index.ts'
import { Viewer } from '../../../viewer/Viewer.tsx'
import { ConfidenceFields } from '../../settings/ConfidenceFields.tsx'
import { MarksAdvice } from '../../settings/MarksAdvice.tsx'
import { GroundingStatus } from '../GroundingStatus.tsx'
import { imageUrl } from '../image-url.ts'
import { ModelFields, Warnings } from '../ModelFields.tsx'
import { useStoppable } from '../use-grounding.ts'
import { groundAddress } from './address.ts'
import { ChooseButton } from './ChooseButton.tsx'
import { KeptList } from './KeptList.tsx'

interface Props {
  image: Image
  settings: PinnedSettings
  onSettings(settings: PinnedSettings): void
}

export function ExpressionForm({ image, settings, onSettings }: Props): ReactNode {
  const [, navigate] = useLocation()
  const [query, setQuery] = useState('')
  const camera = useState(FITTED)
  const task = { image: String(image.id), name: image.name, settings }
  const grounding = useStoppable((asked: string, options) => api.traces.kept.add({ ...task, query: asked }, options))

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (query.trim())
      grounding.mutate(query, { onSuccess: ({ id }) => navigate(groundAddress(image.id, image.name, id)) })
  }

  function allowAnyTarget(isAllowed: boolean): void {
    onSettings({
      ...settings,
      filter: { ...settings.filter, benchmark: !isAllowed },
      evidence: { ...settings.evidence, abstain: isAllowed },
      select: { ...settings.select, inviteRejection: isAllowed },
    })
  }

  return (
    <Page layout="fill" title={image.name} actions={<ChooseButton />}>
      <div className="workbench">
        <div className="workbench-main">
          <Viewer src={imageUrl(image)} size={image.size} alt={image.name} camera={camera} marks={[]} />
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
            {planOfDraft(settings).stages.includes('filter') && (
              <Checkbox isSelected={!settings.filter.benchmark} onChange={allowAnyTarget}>
                The object may be small, or not there
              </Checkbox>
            )}
            <ConfidenceFields settings={settings} onChange={(confidence) => onSettings({ ...settings, confidence })} />
            <MarksAdvice
              method={methodOf(settings)}
              onAccept={(captioner) => onSettings({ ...switchTo(settings, 'marks'), captioner })}
            />
            <Warnings settings={settings} />
            <KeptList title="Asked of this image" image={task.image} />
          </div>
        </form>
      </div>
    </Page>
  )
}
