import type { GivenAnswer } from '../../../contract/series.ts'
import { formatCount, plural } from '../../../core/format.ts'
import type { Box, Size } from '../../../core/geometry/box.ts'
import { seededShuffle } from '../../../core/random.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { MISS_TEXT } from '../../../core/scoring/failure-text.ts'
import { showsTrueMask } from '../../../core/scoring/masks.ts'
import { givenAnswerOf } from '../../analysis/given-answer.ts'
import { idsInRuns } from '../../analysis/sample-lists.ts'
import type { Database } from '../../store/database.ts'
import { otherReadings } from '../../store/errata-figures.ts'
import { withImageFiles } from '../../store/filter-facts.ts'
import { loadSample, segmentationOf } from '../../store/samples.ts'
import { workReader } from '../export-set.ts'
import type { PageContent, PageFinding } from './content.ts'

export interface GallerySample {
  id: number
  sourceId: string
  expression: string
  imageId: number
  size: Size | null
  truth: Box[]
  segmentation: Segmentation | null
  group: string
  /** Its values under each heading of the gallery's filters. */
  facets: Record<string, string[]>
  /** In the order of the answerers. */
  answers: ((GivenAnswer & { tags: string[] }) | null)[]
}

export interface Gallery {
  samples: GallerySample[]
  /** How they were chosen. */
  note: string
}

export interface Draw {
  limit: number
  seed: number
  withImages: boolean
}

export const FINDING_FILTER = 'Finding'

/** Each group gives its next sample in turn, so that a rare one, such as the forgotten, is not drowned out. */
function drawFrom(db: Database, groups: number[][], examples: ReadonlySet<number>, draw: Draw): number[] {
  const queues = groups.map((ids) => {
    const shuffled = seededShuffle(ids, draw.seed)
    const imaged = draw.withImages ? withImageFiles(db, shuffled, draw.limit) : []
    return [...new Set([...shuffled.filter((id) => examples.has(id)), ...imaged, ...shuffled.slice(0, draw.limit)])]
  })
  return queues
    .flatMap((queue) => queue.map((id, turn) => ({ id, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, draw.limit)
    .map(({ id }) => id)
}

export function galleryOf(db: Database, content: PageContent, draw: Draw, reviewer?: number): Gallery {
  const { answerers, sections, groups } = content
  const findings: PageFinding[] = sections.flatMap((section) => section.findings ?? [])
  const held = findings.map(({ label, sampleIds }) => ({ label, ids: new Set(sampleIds) }))
  const groupOf = new Map([...groups.members].flatMap(([name, ids]) => ids.map((id) => [id, name] as const)))
  const drawn = drawFrom(db, [...groups.members.values()], new Set(findings.flatMap(({ examples }) => examples)), draw)
  const runIds = answerers.map(({ runId }) => runId)
  const readers = runIds.map((runId) => workReader(db, runId, reviewer))

  const readings = otherReadings(db)
  const samples = drawn.map((id): GallerySample => {
    const sample = loadSample(db, id)
    const { sourceId, expression, imageId, width, height, truth, split, category } = sample
    const answers = idsInRuns(db, sample, runIds).map((twin, at) => {
      const answer = twin && givenAnswerOf(db, runIds[at] as number, twin)
      return twin && answer ? { ...answer, tags: readers[at]?.(twin).tags.map(({ name }) => name) ?? [] } : null
    })
    const group = groupOf.get(id) as string
    const judged = content.isSeries ? answers.slice(-1) : answers
    const facets = {
      [groups.heading]: [group],
      [FINDING_FILTER]: held.filter(({ ids }) => ids.has(id)).map(({ label }) => label),
      [content.isSeries ? 'Kind of miss, last step' : 'Kind of miss']: judged.flatMap((answer) =>
        answer?.miss ? MISS_TEXT[answer.miss].label : [],
      ),
      Tag: answers.flatMap((answer) => answer?.tags ?? []),
      Split: split ? [split] : [],
      Category: category ? [category] : [],
    }
    const size = width && height ? { width, height } : null
    const masks = answers.map((answer) => answer?.masks)
    return {
      id,
      segmentation: showsTrueMask(truth, masks) ? segmentationOf(db, id) : null,
      sourceId,
      expression,
      imageId,
      size,
      truth: [...(truth ?? []), ...(readings.get(id) ?? [])],
      group,
      facets,
      answers,
    }
  })

  const sizes = [...groups.members]
    .filter(([, ids]) => ids.length > 0)
    .map(([name, ids]) => `${name}: ${formatCount(ids.length)}`)
  const first = [
    findings.length > 0 && "the findings' examples",
    draw.withImages && 'samples whose image is at hand',
  ].filter(Boolean)
  const note =
    drawn.length === groupOf.size
      ? `All ${plural(drawn.length, 'sample')}.`
      : `A draw of ${formatCount(drawn.length)} from ${plural(groupOf.size, 'sample')}, with seed ${draw.seed}. Each group has an equal part as far as it can fill it${first.length > 0 ? `, and ${first.join(' and ')} come first` : ''}, so counts here are no rates. In all, ${sizes.join('; ')}.`
  return { samples, note }
}
