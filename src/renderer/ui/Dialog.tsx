import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { Button } from './Button.tsx'
import './Dialog.css'

interface DialogProps {
  title: string
  onClose(): void
  /** Default true, so a dialog can simply be rendered while it is wanted. */
  isOpen?: boolean
  size?: 'small' | 'medium' | 'large'
  /** The buttons at the foot. */
  actions?: ReactNode
  /** Makes the dialog a form: Enter and a `type="submit"` button call this. */
  onSubmit?(): void
  children: ReactNode
}

export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, isOpen = true, size = 'medium', actions, onSubmit, children } = props
  const content = (
    <>
      <div className="dialog-body stack">{children}</div>
      {actions && <div className="dialog-actions">{actions}</div>}
    </>
  )
  return (
    <Aria.ModalOverlay className="dialog-backdrop" isOpen={isOpen} onOpenChange={onClose} isDismissable={!actions}>
      <Aria.Modal className={`dialog-frame dialog-${size}`}>
        <Aria.Dialog className="dialog">
          <div className="dialog-title">
            <Aria.Heading slot="title">{title}</Aria.Heading>
            <Button variant="quiet" icon={X} aria-label="Close" onPress={onClose} />
          </div>
          {onSubmit ? (
            <Aria.Form
              className="dialog"
              // The second click of a double one comes before the first has made the button pending.
              onClickCapture={(event) => {
                if (event.detail > 1 && (event.target as Element).closest('[type=submit]')) event.preventDefault()
              }}
              onSubmit={(event) => {
                event.preventDefault()
                // React bubbles through portals, to a form around the dialog's owner.
                event.stopPropagation()
                onSubmit()
              }}
            >
              {content}
            </Aria.Form>
          ) : (
            content
          )}
        </Aria.Dialog>
      </Aria.Modal>
    </Aria.ModalOverlay>
  )
}
