import { parse } from 'node:path'
import { implement, type Router } from '@orpc/server'
import { groundingsContract } from '../../contract/groundings.ts'
import { configFrom } from '../../core/runs/layers.ts'
import { existingImagePath } from '../datasets/image-files.ts'
import { saveGroundingAsSample } from '../datasets/save-grounding.ts'
import { groundingRecord } from '../exports/grounding-record.ts'
import { groundImage } from '../runs/ground-image.ts'
import { findGrounding, insertGrounding, listGroundings, removeGrounding } from '../store/groundings.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { overlayPng } from './work.ts'

export function groundingsRouter(context: EngineContext): Router<typeof groundingsContract, object> {
  const { db } = context
  const os = implement(groundingsContract)
  return os.router({
    add: os.add.handler(async ({ input: { image, name, query, ...input }, signal }) => {
      const { record, settings } = configFrom({ base: input.settings })
      const path = existingImagePath(db, image)
      const trace = await groundImage(context, { path, query, settings }, signal).ended
      return { id: await write(db, () => insertGrounding(db, { image, name, record, settings, trace })) }
    }),
    list: os.list.handler(({ input }) => listGroundings(db, input.image ?? null, input.limit)),
    get: os.get.handler(({ input }) => findGrounding(db, input.id)),
    delete: os.delete.handler(({ input }) => write(db, () => removeGrounding(db, input.id))),
    file: os.file.handler(async ({ input: { id, format } }) => {
      const kept = findGrounding(db, id)
      const content =
        format === 'png'
          ? new Uint8Array(await overlayPng(context, { path: existingImagePath(db, kept.image), trace: kept.trace }))
          : JSON.stringify(groundingRecord(kept.name, kept.record, kept.trace), null, 2)
      const name = `${parse(kept.name).name} ${kept.trace.query}`.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)
      return new File([content], `${name}.${format}`, { type: 'application/octet-stream' })
    }),
    saveAsSample: os.saveAsSample.handler(async ({ input }) => ({
      sampleId: await saveGroundingAsSample(db, input.id),
    })),
  })
}
