import { Play } from 'lucide-react'
import type { FormEvent, KeyboardEvent, ReactNode } from 'react'
import type { Settings } from '../../../../core/config/settings.ts'
import { methodOf } from '../../../../core/methods/index.ts'
import { planOfDraft } from '../../../../core/methods/plan.ts'
import { Button, Checkbox, Notice, TextField } from '../../../ui/index.ts'
import { PromptField } from '../../runs/PromptField.tsx'
import { Fold } from '../Fold.tsx'
import { GroundingStatus } from '../GroundingStatus.tsx'
import type { Inspection } from '../inspection.ts'
import { ModelFields, Warnings } from '../ModelFields.tsx'
import { CandidateRow } from '../stages/CandidateRow.tsx'
import { changesOf, keepsCandidates } from './edits.ts'
import type { WhatIf } from './use-what-if.ts'

interface Props {
  inspection: Inspection
  whatIf: WhatIf
  retiredMethod: string | null
  tryOnRun: ((settings: Settings) => ReactNode) | undefined
}

export function WhatIfForm({ inspection, whatIf, retiredMethod, tryOnRun }: Props): ReactNode {
  const { original, draft, edit, grounding, tried } = whatIf
  const { settings } = draft
  const { stages } = planOfDraft(settings)
  const trace = inspection.result?.trace
  const described = (trace?.candidates ?? []).filter(({ number }) => number in draft.descriptions)
  const canDescribe = keepsCandidates(original, draft)
  const changes = changesOf(original, draft)
  const isBlocked = inspection.image.isMissing || !draft.query.trim()

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (!isBlocked) whatIf.run()
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) submit(event)
  }

  return (
    <form className="side-form" aria-label="What if" onSubmit={submit} onKeyDownCapture={onKeyDown}>
      <div className="side-scroll stack">
        {retiredMethod && (
          <Notice tone="warning">This result was made by {retiredMethod}. A what-if uses today's method.</Notice>
        )}
        {inspection.image.isMissing && (
          <Notice tone="warning">A what-if needs the image. Link its folder on the Datasets page.</Notice>
        )}
        <TextField
          label="Expression"
          name="query"
          value={draft.query}
          onChange={(query) => edit({ query, meansSameObject: false })}
        />
        {whatIf.isReworded && inspection.truth && (
          <Checkbox
            isSelected={draft.meansSameObject ?? false}
            onChange={(meansSameObject) => edit({ meansSameObject })}
            description="Only then is the answer scored against this sample's box."
          >
            These words mean the same object
          </Checkbox>
        )}
        {stages.includes('concepts') && (
          <TextField
            label="Concepts"
            placeholder="From the expression"
            description={
              /[^,\s]/.test(draft.concepts)
                ? 'Separated by commas. Left as they are, they follow the expression.'
                : 'With none here, they are taken from the expression. Or name what to look for, with commas between.'
            }
            value={draft.concepts}
            onChange={(concepts) => edit({ concepts })}
          />
        )}
        <Fold title="Models" note={methodOf(settings).title}>
          <ModelFields settings={settings} onChange={(settings) => edit({ settings })} />
        </Fold>
        <Fold title="Prompts">
          <PromptField settings={settings} onChange={(settings) => edit({ settings })} />
        </Fold>
        {stages.includes('caption') && (
          <Fold title="Caption">
            <TextField
              label="Caption"
              hideLabel
              rows={2}
              value={draft.caption}
              onChange={(caption) => edit({ caption })}
            />
          </Fold>
        )}
        {stages.includes('describe') && described.length > 0 && (
          <Fold title="Descriptions" note={!canDescribe && 'not used: the candidates will change'} isOpenAtFirst>
            <ul className="plain-list">
              {described.map((candidate) => (
                <CandidateRow key={candidate.number} inspection={inspection} candidate={candidate}>
                  <TextField
                    label={`Description of candidate ${candidate.number}`}
                    hideLabel
                    rows={2}
                    isDisabled={!canDescribe}
                    value={draft.descriptions[candidate.number]}
                    onChange={(text) => edit({ descriptions: { ...draft.descriptions, [candidate.number]: text } })}
                  />
                </CandidateRow>
              ))}
            </ul>
          </Fold>
        )}
        <Warnings settings={settings} />
      </div>
      <div className="side-foot stack">
        <GroundingStatus grounding={grounding} />
        <div className="row wrap">
          <Button type="submit" variant="primary" icon={Play} isDisabled={isBlocked}>
            {trace ? 'Try it' : 'Ground'}
          </Button>
          <Button isDisabled={changes.length === 0 && !tried} onPress={whatIf.reset}>
            Reset
          </Button>
          {JSON.stringify(settings) !== JSON.stringify(original.settings) && tryOnRun?.(settings)}
          <span className="muted small">
            {changes.length > 0 ? `Changed: ${changes.join(', ')}` : 'This alters no run.'}
          </span>
        </div>
      </div>
    </form>
  )
}
