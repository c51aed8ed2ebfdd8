import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { Dialog } from './Dialog.tsx'
import { ErrorNotice } from './Feedback.tsx'

interface Props {
  title: string
  /** On the button that submits. */
  verb: string
  mutation: { isPending: boolean; error: unknown }
  isReady?: boolean
  isDangerous?: boolean
  size?: 'small' | 'medium'
  onSubmit(): void
  onClose(): void
  children: ReactNode
}

/** A form that sends one request at a time, and shows its failure under the fields. */
export function FormDialog({
  verb,
  mutation,
  isReady = true,
  isDangerous,
  onSubmit,
  children,
  ...dialog
}: Props): ReactNode {
  const actions = (
    <>
      <Button onPress={dialog.onClose}>Cancel</Button>
      <Button
        type="submit"
        variant={isDangerous ? 'danger' : 'primary'}
        isDisabled={!isReady}
        isPending={mutation.isPending}
      >
        {verb}
      </Button>
    </>
  )
  return (
    <Dialog {...dialog} actions={actions} onSubmit={() => isReady && !mutation.isPending && onSubmit()}>
      {children}
      <ErrorNotice error={mutation.error} />
    </Dialog>
  )
}
