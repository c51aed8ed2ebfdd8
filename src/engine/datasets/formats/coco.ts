import { z } from 'zod'
import { parseRow } from '../files/rows.ts'

const layoutSchema = z.object({
  images: z.array(z.unknown()),
  annotations: z.array(z.unknown()),
  categories: z.array(z.object({ id: z.number(), name: z.string() })).default([]),
})

export interface CocoFile {
  images: unknown[]
  annotations: unknown[]
  categoryNames: Map<number, string>
}

/** Images and annotations are left for the caller to check, since most of a real file's are never used. */
export function parseCocoFile(value: unknown, path: string): CocoFile {
  const { images, annotations, categories } = parseRow(layoutSchema, { value, where: path })
  return { images, annotations, categoryNames: new Map(categories.map(({ id, name }) => [id, name])) }
}

/** The category of the targets, when they all have the same. */
export function sharedCategory(targets: { category_id?: number | undefined }[], file: CocoFile): string | null {
  const [id, ...others] = new Set(targets.map(({ category_id }) => category_id))
  return id === undefined || others.length > 0 ? null : (file.categoryNames.get(id) ?? null)
}
