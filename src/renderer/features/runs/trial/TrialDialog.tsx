import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { filterToText, type SampleFilter } from '../../../../contract/filter.ts'
import type { RunDetail } from '../../../../contract/runs.ts'
import { DEFAULT_CONTROL, FAILURES } from '../../../../contract/runs.ts'
import type { Settings } from '../../../../core/config/settings.ts'
import { DEFAULT_SETTINGS } from '../../../../core/methods/schema.ts'
import { differingKeys } from '../../../../core/runs/differences.ts'
import { retiredNotes } from '../../../../core/runs/record.ts'
import { orpc } from '../../../api.ts'
import { routes } from '../../../routes.ts'
import {
  Dialog,
  ErrorNotice,
  examples,
  formatCount,
  Loading,
  NumberField,
  Select,
  TextField,
} from '../../../ui/index.ts'
import { CaveatNotice } from '../Caveats.tsx'
import { withMethod } from '../new-run/draft.ts'
import { MethodFields } from '../new-run/MethodFields.tsx'
import { OtherFields } from '../new-run/OtherFields.tsx'
import { ReuseField, type Reusing } from '../new-run/ReuseField.tsx'
import { StartDialog, useEstimate } from '../new-run/StartDialog.tsx'
import { freeName, useDraft } from '../new-run/use-draft.ts'
import { PromptField } from '../PromptField.tsx'
import '../../settings/settings.css'
import '../runs.css'

export interface TrialStart {
  runId: number
  /** A whole config to try; the run's own unless given. */
  settings?: Settings | undefined
  /** The samples to mend; the run's failures unless this narrows them. */
  filter?: SampleFilter | undefined
  /** What to call those samples. */
  label?: string
}

type Props = TrialStart & { onClose(): void }

export function TrialDialog(props: Props): ReactNode {
  const run = useQuery(orpc.runs.get.queryOptions({ input: { runId: props.runId } }))
  if (run.data) return <TrialForm {...props} run={run.data} />
  return (
    <Dialog title="Try a change" size="large" onClose={props.onClose}>
      {run.error ? <ErrorNotice error={run.error} /> : <Loading />}
    </Dialog>
  )
}

function TrialForm({ run, onClose, ...given }: Props & { run: RunDetail }): ReactNode {
  const [, navigate] = useLocation()
  const runs = useQuery(orpc.runs.list.queryOptions()).data ?? []
  const { dataset, run: judged, sort, ...shown } = given.filter ?? {}
  const choices = [
    { id: 'shown', label: given.label ?? 'Those shown in the grid', filter: shown },
    { id: 'failures', label: 'Its failures', filter: FAILURES },
  ].filter(({ id, filter }) => id === 'failures' || !['', filterToText(FAILURES)].includes(filterToText(filter)))
  const [choiceId, setChoiceId] = useState<string>()
  const choice = choices.find(({ id }) => id === choiceId) ?? (choices[0] as (typeof choices)[number])
  const [limit, setLimit] = useState<number>()
  const [control, setControl] = useState<number>()
  const [seed, setSeed] = useState<number>()
  const [reusing, setReusing] = useState<Reusing>({})
  const [typedName, setName] = useState('')

  const draft = useDraft(given.settings ?? run.settings ?? DEFAULT_SETTINGS)
  const { base, changes, settings, record } = draft
  const changed = record ? differingKeys(run.record, record) : []
  const request = settings && {
    from: run.id,
    settings,
    filter: choice.filter,
    ...reusing,
    limit,
    control,
    seed,
  }
  const estimate = useEstimate(request)
  const parts = estimate.data?.trial
  const suggestedName = freeName(`${run.name}-trial`, runs)
  const start = useMutation(
    orpc.runs.start.mutationOptions({
      onSuccess({ runId }) {
        onClose()
        navigate(routes.compare([runId, run.id]))
      },
      meta: { showsError: true },
    }),
  )
  // What answers at an address can change while the config stays the same.
  const mayDiffer = changed.length > 0 || run.reused !== null
  const canStart = request !== undefined && mayDiffer && (!draft.mayCost || estimate.isSuccess)
  const drawn = (part: { drawn: number; of: number } | undefined, what: string): string =>
    part ? `${formatCount(part.drawn)} of the ${formatCount(part.of)} ${what}` : '…'

  return (
    <StartDialog
      title={`Try a change on ${run.name}`}
      estimate={estimate}
      fault={draft.fault}
      canStart={canStart}
      isStarting={start.isPending}
      onStart={() => request && start.mutate({ ...request, name: typedName || suggestedName })}
      onClose={onClose}
    >
      <ErrorNotice error={start.error} />
      <p className="muted">
        Failures can only improve, so a trial also runs a random control from the other samples. Together they project
        the difference on the whole run.
      </p>
      <CaveatNotice texts={retiredNotes(run)} />
      <div className="new-run">
        <div className="stack">
          <div className="field-pair">
            <TextField label="Name" autoFocus placeholder={suggestedName} value={typedName} onChange={setName} />
            <Select label="Samples" options={choices} value={choice.id} onChange={setChoiceId} />
          </div>
          <div className="trial-sizes">
            <NumberField
              isWhole
              min={1}
              label="Random subset"
              placeholder="All of them"
              description={drawn(parts?.filtered, 'chosen')}
              value={limit}
              onChange={setLimit}
            />
            <NumberField
              isWhole
              min={0}
              label="Control"
              placeholder={`${DEFAULT_CONTROL}`}
              description={drawn(parts?.control, 'others')}
              value={control}
              onChange={setControl}
            />
            <NumberField isWhole min={0} label="Seed" placeholder="0" value={seed} onChange={setSeed} />
          </div>
          <div className="stack trial-prompt">
            <PromptField
              showsLabel
              settings={{ ...withMethod(base, changes), prompts: changes.prompts ?? base.prompts }}
              onChange={({ prompts }) => draft.change({ prompts })}
            />
          </div>
          {settings && (
            <p className={mayDiffer ? 'small' : 'small caution'}>
              {changed.length > 0
                ? `Changed: ${examples(changed, 6)}.`
                : mayDiffer
                  ? 'The config is the same, so this tries a change of the model itself.'
                  : 'Change a prompt, a model or another key to start.'}
            </p>
          )}
        </div>
        <div className="stack">
          <MethodFields
            base={base}
            changes={changes}
            detectorUrl={(settings ?? base).detector.url}
            onChange={draft.change}
          />
          <ReuseField draft={draft} runs={runs} parent={run} value={reusing} onChange={setReusing} />
          <OtherFields draft={draft} />
        </div>
      </div>
    </StartDialog>
  )
}
