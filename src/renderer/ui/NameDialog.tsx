import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { FormDialog } from './FormDialog.tsx'
import { TextField } from './TextField.tsx'

interface Props {
  title: string
  description: string
  initial: string
  maxLength: number
  /** A failure shows under the field. */
  onSave(name: string): Promise<unknown>
  onClose(): void
}

export function NameDialog({ title, description, initial, maxLength, onSave, onClose }: Props): ReactNode {
  const [name, setName] = useState(initial)
  const save = useMutation({ mutationFn: () => onSave(name), meta: { showsError: true }, onSuccess: onClose })
  return (
    <FormDialog title={title} verb="Save" size="small" mutation={save} onSubmit={save.mutate} onClose={onClose}>
      <TextField
        label="Name"
        description={description}
        autoFocus
        maxLength={maxLength}
        value={name}
        onChange={setName}
      />
    </FormDialog>
  )
}
