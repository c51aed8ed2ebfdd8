import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { forecastInWords } from '../../../../contract/probe-text.ts'
import { DEFAULT_PROBE_SAMPLES, type Draw, MOST_PROBE_SAMPLES } from '../../../../contract/probes.ts'
import type { RunDetail } from '../../../../contract/runs.ts'
import type { RoleSettings } from '../../../../core/config/settings.ts'
import { ownChatRole } from '../../../../core/probes/paraphrase.ts'
import { PROBE_NAMES, PROBES, type ProbeName } from '../../../../core/probes/probes.ts'
import { api, orpc } from '../../../api.ts'
import { Checkbox, Dialog, ErrorNotice, FormDialog, Loaded, NumberField, PathField } from '../../../ui/index.ts'
import { ModelPicker } from '../../settings/ModelPicker.tsx'
import { LimitFields } from '../LimitFields.tsx'
import { afterTyping } from '../new-run/StartDialog.tsx'
import './probe.css'

interface Props {
  runId: number
  /** It writes the probes to a folder, for a model that runs elsewhere. */
  isExport?: boolean
  /** What the form starts with, so that a run meets the samples that others did. */
  draw?: Draw | null | undefined
  onStarted?(): void
  onClose(): void
}

export function ProbeDialog(props: Props): ReactNode {
  const run = useQuery(orpc.runs.get.queryOptions({ input: { runId: props.runId } }))
  if (run.data) return <ProbeForm {...props} run={run.data} />
  return (
    <Dialog title="Probe" onClose={props.onClose}>
      <Loaded query={run}>{() => null}</Loaded>
    </Dialog>
  )
}

function ProbeForm({ run, isExport, draw, onStarted, onClose }: Props & { run: RunDetail }): ReactNode {
  const [paraphraser, setParaphraser] = useState<RoleSettings>(() => ownChatRole(run.record) ?? {})
  const [probes, setProbes] = useState<ProbeName[]>(
    PROBE_NAMES.filter((name) => name !== 'paraphrase' || paraphraser.baseUrl),
  )
  const [limit, setLimit] = useState(draw?.drawn)
  const [seed, setSeed] = useState(draw?.seed)
  const [limits, setLimits] = useState(run.record?.config.limits ?? { tokens: null, cost: null })
  const [folder, setFolder] = useState('')
  const rewords = probes.includes('paraphrase')
  const request = {
    run: run.id,
    probes,
    limit,
    seed,
    paraphraser: rewords ? paraphraser : undefined,
    patches: [{ limits }],
  }
  const isFilled = probes.length > 0 && (!rewords || Boolean(paraphraser.baseUrl && paraphraser.model))
  const forecast = useQuery({
    queryKey: ['forecast of probes', request, isExport],
    queryFn: ({ signal }) => afterTyping(signal).then(() => api.probes.forecast({ ...request, isExport }, { signal })),
    enabled: isFilled,
    gcTime: 0,
  })
  const start = useMutation(
    orpc.probes.start.mutationOptions({
      onSuccess() {
        onClose()
        onStarted?.()
      },
      meta: { showsError: true },
    }),
  )
  const isKnown = isFilled && forecast.isSuccess
  const choices = (keepsMeaning: boolean): ReactNode => (
    <fieldset className="probe-choices">
      <legend className="eyebrow">{keepsMeaning ? 'Keep the meaning' : 'Take something away'}</legend>
      {PROBE_NAMES.filter((name) => !!PROBES[name].keepsMeaning === keepsMeaning).map((name) => (
        <Checkbox
          key={name}
          description={PROBES[name].does}
          isSelected={probes.includes(name)}
          onChange={(isOn) => setProbes(PROBE_NAMES.filter((each) => (each === name ? isOn : probes.includes(each))))}
        >
          {PROBES[name].label}
        </Checkbox>
      ))}
    </fieldset>
  )
  return (
    <FormDialog
      title={isExport ? `Export the probes of ${run.name}` : `Probe ${run.name}`}
      verb={isExport ? 'Export' : 'Start'}
      mutation={start}
      isReady={isKnown && (!isExport || folder.trim() !== '')}
      onSubmit={() => start.mutate({ ...request, folder: isExport ? folder.trim() : undefined })}
      onClose={onClose}
    >
      {isExport && (
        <PathField
          kind="folder"
          label="Folder"
          description="It gets the images and samples.jsonl. Let your model answer each row under its id."
          value={folder}
          onChange={setFolder}
          autoFocus
        />
      )}
      <div className="field-pair">
        {choices(true)}
        {choices(false)}
      </div>
      {rewords && <ModelPicker label="Paraphraser" value={paraphraser} onChange={setParaphraser} />}
      <div className="field-pair">
        <NumberField
          isWhole
          min={1}
          max={MOST_PROBE_SAMPLES}
          label="Samples to draw"
          placeholder={`${DEFAULT_PROBE_SAMPLES}`}
          value={limit}
          onChange={setLimit}
        />
        <NumberField isWhole min={0} max={2 ** 31 - 1} label="Seed" placeholder="0" value={seed} onChange={setSeed} />
      </div>
      {(rewords || (!isExport && run.reused !== null)) && (
        <LimitFields value={limits} isForAgent={Boolean(run.record?.config.agent.url)} onChange={setLimits} />
      )}
      <div role="status" className="probe-forecast">
        {!isFilled && (probes.length > 0 ? 'Choose a server and a model for the paraphrases.' : 'Choose a probe.')}
        {isFilled && !isKnown && !forecast.error && <span className="muted">Estimating…</span>}
        {isKnown && [...forecastInWords(forecast.data), ...forecast.data.notes].join(' ')}
      </div>
      {isFilled && <ErrorNotice error={forecast.error} />}
    </FormDialog>
  )
}
