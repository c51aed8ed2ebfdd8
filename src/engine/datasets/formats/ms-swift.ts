import { z } from 'zod'
import { InputError } from '../../../core/errors.ts'
import { fromXyxy, type Quad } from '../../../core/geometry/box.ts'
import { listSchema, parseRow, type Row } from '../files/rows.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { samplesOfShapes } from './shapes.ts'

const swiftSchema = z.object({
  messages: z.array(z.object({ content: z.string().nullish() })).default([]),
  images: listSchema(z.union([z.string(), z.object({ path: z.string() }).transform(({ path }) => path)])),
  objects: z
    .object({
      ref: z.array(z.string()),
      bbox: z.array(z.array(z.number())),
      bbox_type: z.enum(['real', 'norm1']).nullish(),
      image_id: z.array(z.number()).nullish(),
    })
    .nullish(),
})

/** For each box, the position of its words. The lists fill the marks in turn, and a box belongs to the mark before it. */
function refsOfBoxes(text: string, refs: number, boxes: number): number[] {
  const owners: number[] = []
  let seen = 0
  for (const [, named = '', placed = ''] of (text.match(/<ref-object>|<bbox>/g) ?? [])
    .map((mark) => mark[1])
    .join('')
    .matchAll(/(r+)(b+)/g)) {
    // "The dog and the cat" may be answered by one box for each.
    const isInTurn = named.length === placed.length && owners.length + placed.length === boxes && refs === boxes
    for (let at = 0; at < placed.length; at++) owners.push(seen + (isInTurn ? at : named.length - 1))
    seen += named.length
  }
  if (owners.length === boxes && owners.every((owner) => owner < refs)) return owners
  return refs === boxes || refs === 1 ? Array.from({ length: boxes }, (_, at) => Math.min(at, refs - 1)) : []
}

export function readMsSwift(rows: Row[], _path: string, { warn }: ReadContext): ReadSample[] {
  return rows.flatMap((row) => {
    const { messages, images, objects } = parseRow(swiftSchema, row)
    const { ref = [], bbox = [], bbox_type, image_id } = objects ?? {}
    const owners = refsOfBoxes(messages.map(({ content }) => content).join(), ref.length, bbox.length)
    if (owners.length !== bbox.length)
      throw new InputError(
        `${row.where}: its messages do not say which of objects.ref each of objects.bbox belongs to.`,
      )
    if (bbox.some(({ length }) => length !== 4)) warn('Points were left out, since a target is a box.')
    const unplaced = bbox_type === 'norm1' ? ({ convention: '0-1:xyxy' } as const) : undefined
    return images.flatMap((image, place) => {
      const shapes = bbox.flatMap((numbers, at) =>
        numbers.length === 4 && (image_id?.[at] ?? 0) === place
          ? { expression: ref[owners[at] as number] as string, box: fromXyxy(numbers as unknown as Quad) }
          : [],
      )
      return samplesOfShapes(shapes, { image, unplaced }, row.where, warn)
    })
  })
}
