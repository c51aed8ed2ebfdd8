import { ImagePlus } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { EmptyState, Loading } from '../../ui/index.ts'
import { useDrop } from './use-drop.ts'
import './drop.css'

/** Opens what is dropped or pasted anywhere on the window. */
export function DropAnywhere(): ReactNode {
  const { open, isPending } = useDrop()
  const [isOver, setOver] = useState(false)

  useEffect(() => {
    const listening = new AbortController()
    const options = { signal: listening.signal }
    const onDragOver = (event: DragEvent): void => {
      if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return
      event.preventDefault()
      setOver(true)
    }
    const onDrop = (event: DragEvent): void => {
      setOver(false)
      const files = [...(event.dataTransfer?.files ?? [])]
      if (event.defaultPrevented || files.length === 0) return
      event.preventDefault()
      open(files)
    }
    const onPaste = ({ clipboardData }: ClipboardEvent): void => {
      const file = clipboardData?.files[0]
      // Text copied from an office program comes with an image of itself.
      if (file?.type.startsWith('image/') && !clipboardData?.types.includes('text/plain')) open([file])
    }
    window.addEventListener('dragover', onDragOver, options)
    window.addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || setOver(false), options)
    window.addEventListener('drop', onDrop, options)
    window.addEventListener('paste', onPaste, options)
    return () => listening.abort()
  }, [open])

  if (!isOver && !isPending) return null
  return (
    <div className="drop-veil">
      {isPending ? (
        <Loading label="Opening…" />
      ) : (
        <EmptyState icon={ImagePlus} title="Drop an image to ground it">
          {window.groundscope && 'Or a dataset, a shared run or a workspace, to open it.'}
        </EmptyState>
      )}
    </div>
  )
}
