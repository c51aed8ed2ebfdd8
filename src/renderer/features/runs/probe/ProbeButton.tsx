import { Stethoscope } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import type { RunSummary } from '../../../../contract/runs.ts'
import { routes } from '../../../routes.ts'
import { Button, LinkButton } from '../../../ui/index.ts'
import { ProbeDialog } from './ProbeDialog.tsx'

/** Starts a run's probes, or leads to those that it has or belongs to. */
export function ProbeButton({ run }: { run: RunSummary }): ReactNode {
  const [, navigate] = useLocation()
  const [isAsking, setAsking] = useState(false)
  const { id, probe, probed, oracle, method, scored } = run
  if (oracle) return null
  if (!isAsking && (probe || probed || !method)) {
    return (
      <LinkButton icon={Stethoscope} href={routes.probes([probe?.sourceId ?? id], probe)}>
        Probes
      </LinkButton>
    )
  }
  return (
    <>
      <Button icon={Stethoscope} isDisabled={scored === 0} onPress={() => setAsking(true)}>
        Probe…
      </Button>
      {isAsking && (
        <ProbeDialog runId={id} onStarted={() => navigate(routes.probes([id]))} onClose={() => setAsking(false)} />
      )}
    </>
  )
}
