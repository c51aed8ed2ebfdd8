import type { Tag } from '../../contract/review.ts'
import type { Database } from '../store/database.ts'
import { readLayers, replaceLayer } from '../store/reviews.ts'

export interface Verdict {
  sampleId: number
  runId: number
  reviewerId: number
  tags: readonly Pick<Tag, 'id' | 'scope'>[]
  /** Without one, an earlier note stays. */
  note?: string | undefined
}

/**
 * A reviewer's whole verdict on a result, in place of an earlier one. A first verdict takes nothing away from the
 * sample's own tags, which may have been given in another run. Says whether a tag or a note was lost.
 */
export function giveVerdict(db: Database, { sampleId, runId, reviewerId, tags, note }: Verdict): { replaced: boolean } {
  const layers = readLayers(db, sampleId, runId).filter((layer) => layer.reviewerId === reviewerId)
  const [onResult, onSample] = [runId, null].map((id) => layers.find((layer) => layer.runId === id))
  const idsOf = (scope: Tag['scope']): number[] => tags.filter((tag) => tag.scope === scope).map(({ id }) => id)
  const ofResult = idsOf('result')
  const ofSample = [...idsOf('sample'), ...(onResult?.reviewed ? [] : (onSample?.tagIds ?? []))]
  const signed = { reviewerId, changedAt: Date.now() }
  const newNote = note ?? onResult?.note ?? ''
  replaceLayer(db, sampleId, { ...signed, runId, tagIds: ofResult, note: newNote, reviewed: true })
  if (onSample || ofSample.length > 0)
    replaceLayer(db, sampleId, { note: '', reviewed: false, ...onSample, ...signed, runId: null, tagIds: ofSample })
  const kept = [...ofResult, ...ofSample]
  const lostTag = layers.some(({ tagIds }) => tagIds.some((id) => !kept.includes(id)))
  return { replaced: lostTag || !newNote.includes(onResult?.note ?? '') }
}
