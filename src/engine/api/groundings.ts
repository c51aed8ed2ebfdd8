import { parse } from 'node:path'
import { implement, type Router } from '@orpc/server'
import { groundingsContract, type KeptGrounding } from '../../contract/groundings.ts'
import { parseSettings } from '../../core/agent/settings.ts'
import { existingPicturePath } from '../datasets/picture-files.ts'
import { saveGroundingAsSample } from '../datasets/save-grounding.ts'
import { groundingRecord } from '../exports/grounding-record.ts'
import { groundPicture } from '../runs/ground-picture.ts'
import { findGrounding, insertGrounding, listGroundings, removeGrounding } from '../store/groundings.ts'
import { write } from '../store/write.ts'
import type { EngineContext } from './context.ts'
import { startWork } from './work.ts'

async function overlayOf(context: EngineContext, { picture, trace }: KeptGrounding): Promise<Uint8Array<ArrayBuffer>> {
  const marks = { truth: [], prediction: trace.prediction, masks: trace.masks ?? [] }
  const path = existingPicturePath(context.db, picture)
  return new Uint8Array(
    await startWork(context, { kind: 'chore', title: 'Draw' }, 'drawOverlay', { path, marks }).ended,
  )
}

export function groundingsRouter(context: EngineContext): Router<typeof groundingsContract, object> {
  const { db } = context
  const os = implement(groundingsContract)
  return os.router({
    add: os.add.handler(async ({ input: { picture, name, query, ...input }, signal }) => {
      const settings = parseSettings(input.settings)
      const path = existingPicturePath(db, picture)
      const trace = await groundPicture(context, { path, query, settings }, signal).ended
      return { id: await write(db, () => insertGrounding(db, { picture, name, settings, trace })) }
    }),
    list: os.list.handler(({ input }) => listGroundings(db, input.picture ?? null, input.limit)),
    get: os.get.handler(({ input }) => findGrounding(db, input.id)),
    delete: os.delete.handler(({ input }) => write(db, () => removeGrounding(db, input.id))),
    file: os.file.handler(async ({ input: { id, format } }) => {
      const kept = findGrounding(db, id)
      const content =
        format === 'png'
          ? await overlayOf(context, kept)
          : JSON.stringify(groundingRecord(kept.name, kept.settings, kept.trace), null, 2)
      const name = `${parse(kept.name).name} ${kept.trace.query}`.replace(/[^\p{L}\p{N}]+/gu, '-').slice(0, 60)
      return new File([content], `${name}.${format}`, { type: 'application/octet-stream' })
    }),
    saveAsSample: os.saveAsSample.handler(async ({ input }) => ({
      sampleId: await saveGroundingAsSample(db, input.id),
    })),
  })
}
