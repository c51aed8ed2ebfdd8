import { ImagePlus } from 'lucide-react'
import type { ReactNode } from 'react'
import { FileTrigger } from 'react-aria-components'
import { Button } from '../../../ui/index.ts'
import { useDrop } from '../use-drop.ts'

export function ChooseButton({ isPrimary }: { isPrimary?: boolean }): ReactNode {
  const { open, isPending } = useDrop()
  return (
    <FileTrigger acceptedFileTypes={['image/*']} onSelect={(files) => open([...(files ?? [])])}>
      <Button variant={isPrimary ? 'primary' : 'secondary'} icon={ImagePlus} isPending={isPending}>
        Choose an image…
      </Button>
    </FileTrigger>
  )
}
