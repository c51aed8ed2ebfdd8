import { useMutation, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { sameServer } from '../../../core/config/roles.ts'
import type { Settings } from '../../../core/config/settings.ts'
import { sumTallies, tokensOf } from '../../../core/cost/usage.ts'
import { addressesOf } from '../../../core/runs/record.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, formatCost, formatCount, NumberField, TextField } from '../../ui/index.ts'
import { LimitFields } from './LimitFields.tsx'
import type { RunDialogProps } from './RunDialogs.tsx'

export function ResumeDialog({ run, onClose }: RunDialogProps): ReactNode {
  const detail = useQuery(orpc.runs.get.queryOptions({ input: { runId: run.id }, gcTime: 0 }))
  const resume = useMutation(orpc.runs.resume.mutationOptions({ onSuccess: onClose, meta: { showsError: true } }))
  const [changedLimits, setLimits] = useState<Settings['limits']>()
  const [concurrency, setConcurrency] = useState<number>()
  const [addresses, setAddresses] = useState<Record<string, string>>({})
  const record = detail.data?.record
  const config = record?.config
  const limits = changedLimits ?? config?.limits
  const onServers = record?.plan.servedRoles ?? []
  const servers = record ? addressesOf(record) : []
  const tokens = tokensOf(sumTallies([...onServers, 'agent' as const].map((role) => run.spent.byRole[role])))
  const { cost } = run.spent
  const isDone = run.status === 'done' && run.errors === 0
  const isStillCapped = !isDone && (tokens >= (limits?.tokens ?? Infinity) || (cost ?? 0) >= (limits?.cost ?? Infinity))
  const [wasRefused, setRefused] = useState(false)
  const submit = (): void => {
    setRefused(isStillCapped)
    const paces =
      concurrency === undefined ? [] : [...onServers, 'agent', 'detector'].map((role) => ({ [role]: { concurrency } }))
    const moved = Object.entries(addresses).flatMap(([from, to]) => (to.trim() ? [{ from, to: to.trim() }] : []))
    if (!isStillCapped) resume.mutate({ runId: run.id, moved, patches: [{ limits }, ...paces] })
  }
  return (
    <Dialog
      title={isDone ? `The servers of ${run.name}` : `Resume ${run.name}`}
      onClose={onClose}
      onSubmit={submit}
      actions={
        <>
          <Button onPress={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" isDisabled={!limits} isPending={resume.isPending}>
            {isDone ? 'Save' : 'Resume'}
          </Button>
        </>
      }
    >
      {limits && !isDone && (
        <>
          <p>
            Its {formatCount(run.finished)} of {formatCount(run.total)} samples have spent {formatCount(tokens)} tokens
            on servers{cost ? `, at a cost of ${formatCost(cost)}` : ''}. A cap counts the whole run, with the others of
            its experiment. Empty it to have none.
          </p>
          <LimitFields value={limits} isForAgent={!!config?.agent.url} onChange={setLimits} />
          <NumberField
            label="Calls at once to each server"
            className="short-field"
            placeholder="As before"
            isWhole
            min={1}
            max={1024}
            value={concurrency}
            onChange={setConcurrency}
          />
        </>
      )}
      {servers.map((address, place) => (
        <TextField
          key={address}
          mono
          label={`New address of ${address}`}
          placeholder="It has not moved"
          autoFocus={run.pauseProblem?.code === 'server-fault' && sameServer(run.pauseProblem.server, address)}
          description={
            place === servers.length - 1 &&
            'Only for the same models at another address: their stored calls are used again.'
          }
          value={addresses[address] ?? ''}
          onChange={(to) => setAddresses({ ...addresses, [address]: to })}
        />
      ))}
      <ErrorNotice
        error={
          wasRefused && isStillCapped ? 'Raise the cap above what is already spent.' : (resume.error ?? detail.error)
        }
      />
    </Dialog>
  )
}
