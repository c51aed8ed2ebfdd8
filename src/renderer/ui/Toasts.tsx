import { CircleAlert, X } from 'lucide-react'
import { createContext, type ReactNode, use, useCallback } from 'react'
import * as Aria from 'react-aria-components'
import { Button } from './Button.tsx'
import './Toasts.css'

interface Toast {
  message: string
  /** A `bad` toast stays until it is closed or outdated. */
  tone?: 'neutral' | 'bad'
  action?: { label: string; run(): void }
}

export type ToastQueue = Aria.UNSTABLE_ToastQueue<Toast & { shownAt: number }>

const QueueContext = createContext<ToastQueue | null>(null)

export function createToastQueue(): ToastQueue {
  return new Aria.UNSTABLE_ToastQueue({ maxVisibleToasts: 3 })
}

export function showToast(queue: ToastQueue, toast: Toast): void {
  for (const shown of queue.visibleToasts) {
    if (shown.content.tone !== 'bad' || shown.content.message === toast.message) queue.close(shown.key)
  }
  queue.add({ ...toast, shownAt: performance.now() }, { timeout: toast.tone === 'bad' ? undefined : 6000 })
}

/** A toast this new is about the very step that has just ended. */
const FRESH_MS = 1000

/** Once the user has moved on or changed something, the earlier ones say what no longer holds. */
export function closeOutdatedToasts(queue: ToastQueue): void {
  for (const { key, content } of queue.visibleToasts)
    if (performance.now() - content.shownAt > FRESH_MS) queue.close(key)
}

export function useToast(): (message: string, options?: Omit<Toast, 'message'>) => void {
  const queue = use(QueueContext)
  return useCallback((message, options) => void (queue && showToast(queue, { message, ...options })), [queue])
}

export function Toasts({ queue, children }: { queue: ToastQueue; children: ReactNode }): ReactNode {
  return (
    <QueueContext value={queue}>
      {children}
      <Aria.UNSTABLE_ToastRegion queue={queue} className="toasts">
        {({ toast }) => (
          <Aria.UNSTABLE_Toast toast={toast} className="toast">
            {toast.content.tone === 'bad' && <CircleAlert className="toast-alert" aria-hidden />}
            <Aria.UNSTABLE_ToastContent className="grow">
              <Aria.Text slot="title">{toast.content.message}</Aria.Text>
            </Aria.UNSTABLE_ToastContent>
            {toast.content.action && (
              <Button
                size="small"
                slot="close"
                aria-label={toast.content.action.label}
                onPress={toast.content.action.run}
              >
                {toast.content.action.label}
              </Button>
            )}
            <Button slot="close" variant="quiet" size="small" icon={X} aria-label="Dismiss" />
          </Aria.UNSTABLE_Toast>
        )}
      </Aria.UNSTABLE_ToastRegion>
    </QueueContext>
  )
}
