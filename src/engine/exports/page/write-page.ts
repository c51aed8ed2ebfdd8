import { PAGE_SAMPLES, type PageRequest } from '../../../contract/exports.ts'
import type { OnProgress } from '../../../contract/jobs.ts'
import { formatCount, plural } from '../../../core/format.ts'
import { addressesOf } from '../../../core/runs/record.ts'
import { SampleIndex } from '../../browse/sample-index.ts'
import { labelsOf } from '../../store/connection.ts'
import type { Database } from '../../store/database.ts'
import { findRun } from '../../store/runs.ts'
import { loadSample } from '../../store/samples.ts'
import type { PageContent } from './content.ts'
import { type GallerySample, galleryOf } from './gallery.ts'
import { galleryMarkup } from './gallery-markup.ts'
import { pageMarkup } from './markup.ts'
import { pageImages } from './page-images.ts'
import { comparisonContent, runContent } from './run-content.ts'
import { seriesContent } from './series-content.ts'
import { shareable } from './shareable.ts'

export interface WrittenPage {
  html: string
  /** A name to suggest. */
  fileName: string
  /** In its gallery. */
  samples: number
  warnings: string[]
}

/** For the usual number of samples. Together with the charts they stay under 15 MB. */
const BYTES = { gallery: 13.5e6, text: 4e6 }
const SHORTEST_REPLY = 100

function contentOf(db: Database, subject: PageRequest['subject']): PageContent {
  const index = new SampleIndex(db)
  if ('seriesId' in subject) return seriesContent(db, index, subject)
  const { runIds, filter = {} } = subject
  return runIds.length > 1
    ? comparisonContent(db, index, runIds, filter)
    : runContent(db, index, runIds[0] as number, filter)
}

/** A reply's answer is at its end, so the middle goes. */
function withShortReplies(sample: GallerySample, most: number): GallerySample {
  const shortened = (reply: string | null): string | null =>
    reply && reply.length > most ? `${reply.slice(0, most / 2)}\n[…]\n${reply.slice(-most / 2)}`.toWellFormed() : reply
  return { ...sample, answers: sample.answers.map((answer) => answer && { ...answer, reply: shortened(answer.reply) }) }
}

export async function writePage(db: Database, request: PageRequest, report: OnProgress): Promise<WrittenPage> {
  const { subject, withImages = true, limit = PAGE_SAMPLES, seed = 0 } = request
  report({ step: 'Searching for findings', done: 0, total: 1 })
  const whole = contentOf(db, subject)
  const addresses = whole.answerers.flatMap(({ runId }) => {
    const { record } = findRun(db, runId)
    return record ? addressesOf(record) : []
  })
  const { groups, ...said } = { ...whole, subtitle: `${whole.subtitle}, scored against the ${labelsOf(db)} labels` }
  const [content, gallery] = shareable(
    [said, galleryOf(db, whole, { limit, seed, withImages }, subject.filter?.reviewer)] as const,
    addresses,
  )

  const scale = Math.max(1, gallery.samples.length / PAGE_SAMPLES)
  const textBytes = (): number => Buffer.byteLength(`${galleryMarkup(content, gallery, new Map())}`)
  const { samples } = gallery
  for (let most = 16_384; textBytes() > scale * BYTES.text && most > SHORTEST_REPLY; most /= 2)
    gallery.samples = samples.map((sample) => withShortReplies(sample, most))

  const imageIds = new Set(samples.map(({ imageId }) => imageId))
  const paths = samples
    .map(({ id }) => loadSample(db, id))
    .flatMap(({ imageId, imagePath }) => (withImages && imagePath ? [[imageId, imagePath] as const] : []))
  const images = await pageImages(new Map(paths), scale * BYTES.gallery - textBytes(), report)
  const missing = withImages ? imageIds.size - images.size : 0
  const warnings =
    missing > 0
      ? [
          `${formatCount(missing)} of the gallery's ${plural(imageIds.size, 'image')} could not be found or read, so their boxes stand on a plain ground.`,
        ]
      : []
  const note = [
    gallery.note,
    ...warnings,
    !withImages && 'The images were left out.',
    gallery.samples !== samples && 'Long replies are cut in the middle.',
  ]
  return {
    html: pageMarkup(
      content,
      galleryMarkup(content, { ...gallery, note: note.filter(Boolean).join(' ') }, images),
      gallery,
    ),
    fileName: `${content.title
      .replace(/[^\p{L}\p{N}_+-]+/gu, '-')
      .slice(0, 80)
      .replace(/-$/, '')}.html`,
    samples: samples.length,
    warnings,
  }
}
