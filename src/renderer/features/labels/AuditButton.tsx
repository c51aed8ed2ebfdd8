import { useMutation, useQuery } from '@tanstack/react-query'
import { SearchCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { AUDIT_DEFAULTS } from '../../../contract/audit.ts'
import { NAME_LIMIT } from '../../../contract/review.ts'
import { MAX_SET_SIZE } from '../../../contract/review-sets.ts'
import type { RunSummary } from '../../../contract/runs.ts'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, Checkbox, FormDialog, LinkButton, NumberField, Select, TextField } from '../../ui/index.ts'
import './labels.css'

const WHOLE = { isWhole: true, isRequired: true, min: 0, className: 'grow' }

/** `runIds` are ticked at first. Without them, all the runs of a dataset are. */
export function AuditButton({ runIds = [] }: { runIds?: readonly number[] }): ReactNode {
  const runs = useQuery(orpc.runs.list.queryOptions()).data?.filter(({ oracle, scored }) => !oracle && scored > 0) ?? []
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={SearchCheck} isDisabled={runs.length === 0} onPress={() => setOpen(true)}>
        Audit labels
      </Button>
      {isOpen && <AuditDialog runs={runs} runIds={runIds} onClose={() => setOpen(false)} />}
    </>
  )
}

interface Props {
  runs: readonly RunSummary[]
  runIds: readonly number[]
  onClose(): void
}

function AuditDialog({ runs, runIds, onClose }: Props): ReactNode {
  const [, navigate] = useLocation()
  const datasets = useQuery(orpc.datasets.list.queryOptions()).data ?? []
  const sets = useQuery(orpc.reviewSets.list.queryOptions()).data ?? []
  const given = runIds.flatMap((id) => runs.find((run) => run.id === id) ?? [])
  const [datasetId, setDatasetId] = useState((given[0] ?? runs[0])?.datasetId)
  const dataset = datasets.find(({ id }) => id === datasetId)
  const offered = [...new Set([...given, ...runs])].filter((run) => run.datasetId === datasetId)
  const [ticks, setTicks] = useState<Record<number, boolean>>({})
  const ticked = offered.filter((run) => ticks[run.id] ?? (given.length < 2 || given.includes(run)))
  const [counts, setCounts] = useState<Partial<typeof AUDIT_DEFAULTS>>(AUDIT_DEFAULTS)
  const [name, setName] = useState('')
  const [withoutImages, setWithoutImages] = useState(false)
  const suggested = `Audit ${(sets[0]?.id ?? 0) + 1}`
  const earlier = sets.find(({ audit, runId }) => audit && offered.some(({ id }) => id === runId))
  const draw = useMutation(
    orpc.audit.draw.mutationOptions({ meta: { showsError: true }, onSuccess: ({ id }) => navigate(routes.audit(id)) }),
  )
  const field = (key: keyof typeof counts, label: string, max?: number): ReactNode => (
    <NumberField
      {...WHOLE}
      label={label}
      max={max}
      value={counts[key]}
      onChange={(value) => setCounts({ ...counts, [key]: value })}
    />
  )
  const { suspects = 0, random = 0, seed = 0 } = counts
  const request = { suspects, random, seed, withoutImages, runIds: ticked.map(({ id }) => id) }
  return (
    <FormDialog
      title="Audit labels"
      verb="Start the audit"
      mutation={draw}
      isReady={ticked.length > 0}
      onSubmit={() => draw.mutate({ ...request, name: name.trim() || suggested })}
      onClose={onClose}
    >
      <p>
        The runs' answers rank the suspects. Random labels are mixed in, so that the report can say how many of all are
        bad.
      </p>
      {earlier && (
        <div className="row">
          <p className="grow">This dataset has an audit already.</p>
          <LinkButton size="small" href={routes.audit(earlier.id)}>
            Go on with {earlier.name}
          </LinkButton>
        </div>
      )}
      <div className="row">
        <TextField
          className="grow"
          label="Name"
          autoFocus
          placeholder={suggested}
          maxLength={NAME_LIMIT}
          value={name}
          onChange={setName}
        />
        <Select
          className="grow"
          label="Dataset"
          options={datasets
            .filter(({ id }) => runs.some((run) => run.datasetId === id))
            .map(({ id, name }) => ({ id, label: name }))}
          value={datasetId}
          onChange={setDatasetId}
          isDisabled={given.length > 0}
        />
      </div>
      <fieldset className="audit-runs">
        <legend className="field-label">Runs. Good ones that differ from each other find the most.</legend>
        {offered.map((run) => (
          <Checkbox
            key={run.id}
            isSelected={ticked.includes(run)}
            onChange={(isTicked) => setTicks({ ...ticks, [run.id]: isTicked })}
          >
            {run.name}
          </Checkbox>
        ))}
      </fieldset>
      <div className="row">
        {field('suspects', 'Suspects', MAX_SET_SIZE / 2)}
        {field('random', 'At random', MAX_SET_SIZE / 2)}
        {field('seed', 'Seed')}
      </div>
      {dataset && dataset.missingImages > 0 && dataset.missingImages < dataset.images && (
        <Checkbox isSelected={withoutImages} onChange={setWithoutImages}>
          Also labels whose image is missing
        </Checkbox>
      )}
    </FormDialog>
  )
}
