import { TestTubeDiagonal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Button } from '../../../ui/index.ts'
import { TrialDialog, type TrialStart } from './TrialDialog.tsx'

/** Opens a trial of a change to a run, filled in and estimated. */
export function TrialButton({ isDisabled, ...start }: TrialStart & { isDisabled?: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={TestTubeDiagonal} isDisabled={isDisabled} onPress={() => setOpen(true)}>
        {start.settings ? 'Trial…' : 'Try a change…'}
      </Button>
      {isOpen && <TrialDialog {...start} onClose={() => setOpen(false)} />}
    </>
  )
}
