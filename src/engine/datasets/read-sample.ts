import { hash } from 'node:crypto'
import type { Origin } from '../../contract/annotate.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import type { BoxConvention } from '../../core/answers/conventions.ts'
import type { Fields } from '../../core/answers/fields.ts'
import type { SourceSample } from '../../core/sample.ts'
import { realImageName } from './image-names.ts'
import { type Split, sampleId, splitName } from './splits.ts'

export interface ReadSample extends SourceSample {
  /** The file gave no id, so this one is a proposal: a sample that is already stored is known by its content. */
  idIsDerived: boolean
  /** Where the image was unpacked, for a format that embeds it. */
  file?: string | undefined
  origin?: Origin | null | undefined
  fields?: Fields | null | undefined
  /** Its corners are still in this convention's scale, since that needs the image's size. */
  unplaced?: { convention: BoxConvention; isOutlineToo?: boolean } | undefined
}

function presentSegmentation(found: SourceSample['segmentation'] | undefined): SourceSample['segmentation'] {
  return !found || (Array.isArray(found) && found.length === 0) ? null : found
}

/** What a format's reader is given beside its file. */
export interface ReadContext {
  report: OnProgress
  warn(message: string): void
  /** Stores an embedded image, and returns its path. */
  keepImage(bytes: Uint8Array): string
}

type Published = Pick<ReadSample, 'image' | 'expression' | 'truth'> &
  Partial<Omit<ReadSample, 'id'>> & { id?: string | undefined }

/** A pasted no-break space looks like a space, but is another token to a model. */
export function tidyExpression(written: string): string {
  return written.trim().replace(/\p{Zs}/gu, ' ')
}

/** A row of the user's own, or of an annotation tool. Without an id it is known by its content. */
export function ownSample(fields: Published): ReadSample {
  const image = fields.image.replaceAll('\\', '/').replace(/^\.\//, '')
  const expression = tidyExpression(fields.expression)
  const split = fields.split ?? null
  const content = (): string => JSON.stringify([split, image, expression].map((part) => part?.normalize()))
  return {
    id: fields.id ?? hash('sha256', content()).slice(0, 12),
    idIsDerived: fields.id === undefined,
    image,
    expression,
    truth: fields.truth,
    split,
    width: fields.width ?? null,
    height: fields.height ?? null,
    category: fields.category ?? null,
    segmentation: presentSegmentation(fields.segmentation),
    file: fields.file,
    origin: fields.origin,
    fields: fields.fields,
    unplaced: fields.unplaced,
  }
}

/** A row of a published format. `last` ends its id, which is a proposal unless `idIsDerived` says otherwise. */
export function publishedSample(split: Split, last: string | number, fields: Published): ReadSample {
  return {
    id: fields.id ?? sampleId(split, last),
    idIsDerived: fields.idIsDerived ?? fields.id === undefined,
    image: realImageName(fields.image),
    expression: fields.expression.trim(),
    truth: fields.truth,
    split: splitName(split),
    width: fields.width ?? null,
    height: fields.height ?? null,
    category: fields.category ?? null,
    segmentation: presentSegmentation(fields.segmentation),
    file: fields.file,
    fields: fields.fields,
  }
}
