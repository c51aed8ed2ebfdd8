import { parse } from 'node:path'
import { implement, type Router } from '@orpc/server'
import { groundingsContract } from '../../contract/groundings.ts'
import { configFrom } from '../../core/runs/layers.ts'
import { existingPicturePath } from '../datasets/picture-files.ts'
import { saveGroundingAsSample } from '../datasets/save-grounding.ts'
import { groundingRecord } from '../exports/grounding-record.ts'
import { groundPicture } from '../runs/ground-picture.ts'
import { findGrounding, insertGrounding, listGroundings, removeGrounding } from '../store/groundings.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { overlayPng } from './work.ts'

export function groundingsRouter(context: EngineContext): Router<typeof groundingsContract, object> {
  const { db } = context
  const os = implement(groundingsContract)
  return os.router({
    add: os.add.handler(async ({ input: { picture, name, query, ...input }, signal }) => {
      const { record, settings } = configFrom({ base: input.settings })
      const path = existingPicturePath(db, picture)
      const trace = await groundPicture(context, { path, query, settings }, signal).ended
      return { id: await write(db, () => insertGrounding(db, { picture, name, record, settings, trace })) }
    }),
    list: os.list.handler(({ input }) => listGroundings(db, input.picture ?? null, input.limit)),
    get: os.get.handler(({ input }) => findGrounding(db, input.id)),
    delete: os.delete.handler(({ input }) => write(db, () => removeGrounding(db, input.id))),
    file: os.file.handler(async ({ input: { id, format } }) => {
      const kept = findGrounding(db, id)
      const content =
        format === 'png'
          ? new Uint8Array(
              await overlayPng(context, { path: existingPicturePath(db, kept.picture), trace: kept.trace }),
            )
          : JSON.stringify(groundingRecord(kept.name, kept.record, kept.trace), null, 2)
      const name = `${parse(kept.name).name} ${kept.trace.query}`.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)
      return new File([content], `${name}.${format}`, { type: 'application/octet-stream' })
    }),
    saveAsSample: os.saveAsSample.handler(async ({ input }) => ({
      sampleId: await saveGroundingAsSample(db, input.id),
    })),
  })
}
