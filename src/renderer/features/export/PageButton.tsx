import { Send } from 'lucide-react'
import type { ReactNode } from 'react'
import type { PageRequest } from '../../../contract/exports.ts'
import { Button, Menu, MenuItem } from '../../ui/index.ts'
import { useExport } from './use-export.tsx'

export function PageItems({ onChoose }: { onChoose(withImages: boolean): void }): ReactNode {
  return (
    <>
      <MenuItem description="One HTML file with figures, findings and a gallery" onAction={() => onChoose(true)}>
        Page
      </MenuItem>
      <MenuItem description="For data that may not be shared" onAction={() => onChoose(false)}>
        Page without images
      </MenuItem>
    </>
  )
}

export function PageButton({ subject }: Pick<PageRequest, 'subject'>): ReactNode {
  const { mutate, isPending, progress } = useExport()
  const trigger = (
    <Button icon={Send} isPending={isPending}>
      Page to send
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        <PageItems onChoose={(withImages) => mutate({ subject, withImages })} />
      </Menu>
      {progress}
    </>
  )
}
