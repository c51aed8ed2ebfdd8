import { z } from 'zod'
import { NAME_LIMIT, NOTE_LIMIT, nextTagColour, type Tag } from '../../contract/review.ts'
import type { ImportedTags, TagsImport } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import { examples, plural } from '../../core/format.ts'
import { jsonRows } from '../datasets/files/json.ts'
import { parseRow, withPlainFieldNames } from '../datasets/files/rows.ts'
import { resolveTypedPath } from '../datasets/typed-path.ts'
import { type Database, requireWritable } from '../store/database.ts'
import { namesake } from '../store/names.ts'
import { reviewerNamed } from '../store/reviewers.ts'
import { sourceIdsOf } from '../store/run-samples.ts'
import { findRun, type Run } from '../store/runs.ts'
import { createTag, listTags } from '../store/tags.ts'
import { giveVerdict } from './give-verdict.ts'

/** More new names than this are free text in the wrong field. */
const MOST_NEW_TAGS = 100

const rowSchema = z.object({
  id: z.union([z.string().trim(), z.number().int().transform(String)]),
  tags: z.array(z.string().trim().min(1).max(NAME_LIMIT), { error: 'expected a list of names' }).max(100),
  note: z.string().max(NOTE_LIMIT).nullish(),
})
type TagRow = z.infer<typeof rowSchema>

function readRows(db: Database, run: Run, path: string): { rows: Map<number, TagRow>; unread: string[] } {
  const sampleIds = new Map(sourceIdsOf(db, run.id).map(({ id, sourceId }) => [sourceId, id]))
  const rows = new Map<number, TagRow>()
  const unread = new Set<string>()
  for (const written of jsonRows(path)) {
    const plain = withPlainFieldNames(written)
    const row = parseRow(rowSchema, plain)
    const sampleId = sampleIds.get(row.id)
    if (sampleId === undefined)
      throw new InputError(`${written.where}: the run "${run.name}" has no sample "${row.id}". Nothing was imported.`)
    if (rows.has(sampleId))
      throw new InputError(`${written.where} repeats the sample "${row.id}". A file holds one reviewer's tags.`)
    rows.set(sampleId, row)
    for (const field of Object.keys(plain.value as object)) if (!(field in rowSchema.shape)) unread.add(field)
  }
  if (rows.size === 0) throw new InputError(`${path} holds no rows.`)
  return { rows, unread: [...unread] }
}

/** All or nothing. A row is the reviewer's whole verdict on its sample. */
export function importTags(db: Database, request: TagsImport): ImportedTags {
  requireWritable(db)
  const run = findRun(db, request.run)
  const { rows, unread } = readRows(db, run, resolveTypedPath(request.path))
  const save = (): ImportedTags => {
    const reviewer = reviewerNamed(db, request.reviewer, request.modelLabelled ? 'model' : 'person')
    const known = listTags(db)
    const createdTags: string[] = []
    const tagNamed = (name: string): Tag => {
      const found = namesake(name, known)
      if (found) return found
      if (createdTags.push(name) > MOST_NEW_TAGS)
        throw new InputError(`The file names over ${MOST_NEW_TAGS} new tags. Put free text in "note".`)
      const tag = createTag(db, {
        name,
        scope: 'result',
        colour: nextTagColour(known),
      })
      known.push(tag)
      return tag
    }
    let replaced = 0
    for (const [sampleId, { tags, note }] of rows) {
      const verdict = {
        sampleId,
        runId: run.id,
        reviewerId: reviewer.id,
        tags: tags.map(tagNamed),
        note: note ?? undefined,
      }
      if (giveVerdict(db, verdict).replaced) replaced++
    }
    const warnings = [
      replaced > 0 && `Replaced what ${reviewer.name} had said of ${plural(replaced, 'sample')}.`,
      unread.length > 0 && `Only id, tags and note are read, and not ${examples(unread)}.`,
    ].filter((warning) => warning !== false)
    return { reviewer, samples: rows.size, createdTags, warnings }
  }
  return db.transaction(save).immediate()
}
