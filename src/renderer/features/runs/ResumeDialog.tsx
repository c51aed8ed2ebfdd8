import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Settings } from '../../../core/agent/settings.ts'
import { sumTallies, tokensOf } from '../../../core/analysis/usage.ts'
import { planOf } from '../../../core/methods/plan.ts'
import { resolveConfig } from '../../../core/methods/resolve-config.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, formatCost, formatCount, NumberField } from '../../ui/index.ts'
import { LimitFields } from './LimitFields.tsx'
import type { RunDialogProps } from './RunDialogs.tsx'

export function ResumeDialog({ run, onClose }: RunDialogProps): ReactNode {
  const detail = useQuery(orpc.runs.get.queryOptions({ input: { runId: run.id }, gcTime: 0 }))
  const resume = useMutation(orpc.runs.resume.mutationOptions({ onSuccess: onClose, meta: { showsError: true } }))
  const [changedLimits, setLimits] = useState<Settings['limits']>()
  const [concurrency, setConcurrency] = useState(Number.NaN)
  const config = detail.data?.settings && resolveConfig(detail.data.settings)
  const limits = changedLimits ?? config?.limits
  const onServers = config ? planOf(config).servedRoles : []
  const tokens = tokensOf(sumTallies(onServers.map((role) => run.spent.byRole[role])))
  const { cost } = run.spent
  const isStillCapped = tokens >= (limits?.tokens ?? Infinity) || (cost ?? 0) >= (limits?.cost ?? Infinity)
  const [wasRefused, setRefused] = useState(false)
  const submit = (): void => {
    setRefused(isStillCapped)
    const paces = Number.isNaN(concurrency) ? [] : onServers.map((role) => ({ [role]: { concurrency } }))
    if (!isStillCapped) resume.mutate({ runId: run.id, patches: [{ limits }, ...paces] })
  }
  return (
    <Dialog
      title={`Resume ${run.name}`}
      onClose={onClose}
      onSubmit={submit}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!limits} isPending={resume.isPending}>
            Resume
          </Button>
        </>
      }
    >
      {limits && (
        <>
          <p>
            Its {formatCount(run.finished)} of {formatCount(run.total)} samples have spent {formatCount(tokens)} tokens
            on servers{cost ? `, at a cost of ${formatCost(cost)}` : ''}. A cap counts the whole run; empty it to have
            none.
          </p>
          <LimitFields value={limits} onChange={setLimits} />
          <NumberField
            label="Calls at once to each server"
            className="short-field"
            placeholder="As before"
            minValue={1}
            maxValue={1024}
            step={1}
            value={concurrency}
            onChange={setConcurrency}
          />
        </>
      )}
      <ErrorNotice
        error={
          wasRefused && isStillCapped ? 'Raise the cap above what is already spent.' : (resume.error ?? detail.error)
        }
      />
    </Dialog>
  )
}
