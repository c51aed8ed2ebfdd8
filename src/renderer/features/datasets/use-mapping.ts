import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { FileDescription } from '../../../contract/datasets.ts'
import { failureOf } from '../../../core/errors.ts'
import type { FileKind, LayoutChoice } from '../../../core/mapping/mapping.ts'
import { api } from '../../api.ts'

const TYPING_PAUSE_MS = 400

/** It waits for a pause in the typing, since each request reads the file. */
async function afterPause<Value>(signal: AbortSignal, ask: () => Promise<Value>): Promise<Value> {
  await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS))
  signal.throwIfAborted()
  return ask()
}

export interface MappingState {
  kind: FileKind
  description: FileDescription
  choice: LayoutChoice
  /** The saved mapping that the choice still is. */
  savedName: string | undefined
  saveAs: string
  setSaveAs(name: string): void
  change(choice: LayoutChoice): void
  /** Proposes anew for the rows at another path. */
  chooseRows(path: string): void
}

interface Previewed<Preview> {
  preview: Pick<UseQueryResult<Preview>, 'data' | 'error' | 'isFetching'>
  /** Set while the file is read through a mapping, which must then be shown. */
  mapping: MappingState | undefined
  /** For an import's request. */
  chosen: LayoutChoice & { saveMapping?: string | undefined }
  /** Opens a mapping for a file whose format was recognised. */
  startMapping(): void
  retry(): void
}

interface Question {
  kind: FileKind
  /** Undefined while there is nothing to preview. */
  path: string | undefined
  datasetId?: number | undefined
  images?: string | undefined
}

/** Previews a file as it is recognised. Where no format fits, it previews it under a saved or proposed mapping. */
export function useMappedPreview<Preview>(
  question: Question,
  source: object,
  ask: (choice: LayoutChoice | undefined, signal: AbortSignal) => Promise<Preview>,
): Previewed<Preview> {
  const { kind, path } = question
  const [edits, setEdits] = useState<{ path: string | undefined; rows?: string; choice?: LayoutChoice }>()
  const [saveAs, setSaveAs] = useState('')
  const own = path !== undefined && edits?.path === path ? edits : undefined
  const once = { gcTime: 0, staleTime: 'static', retry: false } as const
  const keeping = (
    data: Preview | undefined,
    last: { queryKey: readonly unknown[] } | undefined,
  ): Preview | undefined => (last?.queryKey[1] === path ? data : undefined)

  const plain = useQuery<Preview>({
    ...once,
    queryKey: [`preview of ${kind}`, path, source],
    queryFn: ({ signal }) => afterPause(signal, () => ask(undefined, signal)),
    enabled: path !== undefined && !own,
    placeholderData: keeping as never,
  })
  // Kept as the user's own from here on, so that the form stays while other options change.
  if (!own && plain.error && failureOf(plain.error).problem.code === 'mapping-needed' && path !== undefined)
    setEdits({ path })

  const described = useQuery({
    ...once,
    queryKey: ['description of a file', question, own?.rows],
    queryFn: ({ signal }) =>
      afterPause(signal, () =>
        api.datasets.describeFile({ ...question, path: path as string, rows: own?.rows }, { signal }),
      ),
    enabled: own !== undefined,
    placeholderData: keepPreviousData,
  })
  const description = own && described.data
  const saved = own?.choice || own?.rows !== undefined ? null : description?.saved
  const choice = own?.choice ?? saved?.choice ?? description?.proposal
  const mapped = useQuery<Preview>({
    ...once,
    queryKey: [`mapped preview of ${kind}`, path, source, choice],
    queryFn: ({ signal }) => afterPause(signal, () => ask(choice, signal)),
    enabled: choice !== undefined,
    placeholderData: keeping as never,
  })

  const shown = !own ? plain : described.error || !description ? { ...described, data: undefined } : mapped
  return {
    preview: { data: path === undefined ? undefined : shown.data, error: shown.error, isFetching: shown.isFetching },
    chosen: choice ? { ...choice, saveMapping: saveAs.trim() || undefined } : {},
    startMapping: () => setEdits({ path }),
    retry: () => void shown.refetch(),
    mapping: description &&
      choice && {
        kind,
        description,
        choice,
        savedName: saved?.name,
        saveAs,
        setSaveAs,
        change: (changed) => setEdits({ ...own, path, choice: changed }),
        chooseRows: (rows) => setEdits({ path, rows }),
      },
  }
}
