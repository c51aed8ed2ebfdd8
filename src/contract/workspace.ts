import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { plural } from '../core/format.ts'

const id = z.number().int()

const deletableSchema = z.object({ kind: z.enum(['run', 'series', 'dataset', 'set']), id })
export type Deletable = z.infer<typeof deletableSchema>

/** What goes to the trash with something. */
export type Contents = Record<'samples' | 'results' | 'tags' | 'notes' | 'corrections' | 'sets', number>

export interface Deletion {
  contents: Contents
  /** Why it cannot be deleted now. */
  obstacle: string | null
}

export interface TrashItem {
  id: number
  /** An `import` holds the samples of a dataset as they were before it. */
  kind: Deletable['kind'] | 'import'
  itemId: number
  name: string
  deletedAt: string
}

export interface ListedTrashItem extends TrashItem {
  contents: Contents
  /** Why it cannot be restored now. */
  obstacle: string | null
}

export interface Restored {
  kind: TrashItem['kind']
  /** Another one, if its own has been taken since. */
  name: string
}

export interface Storage {
  databaseBytes: number
  /** Of the snapshots and the journal. */
  recoveryBytes: number
  /** When each was taken, newest first. */
  snapshots: string[]
  /** Why the last one could not be taken. */
  snapshotFailure: string | null
}

export interface Compacted {
  /** Items of the trash. */
  emptied: number
  droppedCalls: number
  bytesBefore: number
  bytesAfter: number
}

export const TRASH_KINDS: Record<TrashItem['kind'], string> = {
  run: 'Run',
  series: 'Series',
  dataset: 'Dataset',
  set: 'Review set',
  import: 'Before an import',
}

const NOUNS: Record<keyof Contents, string> = {
  samples: 'sample',
  results: 'result',
  tags: 'tag',
  notes: 'note',
  corrections: 'correction',
  sets: 'review set',
}

/** Such as "20 results, 3 tags and 1 note". */
export function contentsInWords(contents: Contents): string {
  const counts = Object.entries(NOUNS).map(([key, noun]) => [contents[key as keyof Contents], noun] as const)
  const parts = counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun))
  return new Intl.ListFormat('en-GB').format(parts) || 'no samples'
}

export function restoredInWords({ kind, name }: Restored): string {
  return kind === 'import' ? `"${name}" is as it was before that import.` : `Restored "${name}".`
}

export const workspaceContract = {
  deletion: oc.input(deletableSchema).output(type<Deletion>()),
  /** Newest first. */
  trash: oc.output(type<ListedTrashItem[]>()),
  restore: oc.input(z.object({ trashId: id })).output(type<Restored>()),
  storage: oc.output(type<Storage>()),
  /** Empties the trash for good, and gives the space back. */
  compact: oc.output(type<Compacted>()),
}

/** The reply of a deletion. */
export const trashedSchema = z.object({ trashId: id })
export type Trashed = z.infer<typeof trashedSchema>
