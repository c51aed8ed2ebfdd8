import { useSyncExternalStore } from 'react'
import { LABEL_SETS, type LabelSet } from '../core/scoring/labels.ts'

// Every request carries these, so no page has to pass them on. A new window starts with the last choice.

const KEY = 'labels'
const listeners = new Set<() => void>()
let inUse = LABEL_SETS.find((set) => set === (sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY))) ?? 'source'

export function labelsInUse(): LabelSet {
  return inUse
}

export function setLabelsInUse(labels: LabelSet): void {
  inUse = labels
  for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, labels)
  for (const listener of listeners) listener()
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function useLabels(): LabelSet {
  return useSyncExternalStore(subscribe, labelsInUse)
}
