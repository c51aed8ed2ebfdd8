import { createContext, use, useMemo, useSyncExternalStore } from 'react'

/** Sample numbers mean other samples in another workspace, so all that is kept goes under this. */
export const WorkspaceKey = createContext('')

const CHANGED = 'groundscope-kept'

function subscribe(listener: () => void): () => void {
  addEventListener(CHANGED, listener)
  return () => removeEventListener(CHANGED, listener)
}

/** A JSON value that outlives the component and a reload, and with `localStorage` the window too. Null forgets it. */
export function useKept<Value>(
  name: string,
  storage: Storage = sessionStorage,
): [Value | null, (value: Value | null) => void] {
  const key = `${use(WorkspaceKey)} ${name}`
  const text = useSyncExternalStore(subscribe, () => storage.getItem(key))
  const keep = (value: Value | null): void => {
    if (value === null) storage.removeItem(key)
    else storage.setItem(key, JSON.stringify(value))
    dispatchEvent(new Event(CHANGED))
  }
  return [useMemo(() => JSON.parse(text ?? 'null'), [text]), keep]
}
