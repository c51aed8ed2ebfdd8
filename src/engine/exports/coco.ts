import { area, type Box } from '../../core/geometry/box.ts'
import { partsOf, pixelsIn, sizeHolding } from '../../core/geometry/outline.ts'
import { cocoIdOf } from '../datasets/image-names.ts'
import { type ExportSet, oracleLabel } from './export-set.ts'
import { correctedRows, correctOf, detailsOf, iouOf, wordsIn } from './records.ts'

const xywh = ({ x1, y1, x2, y2 }: Box): number[] => [x1, y1, x2 - x1, y2 - y1]

/** COCO's detection layout, with one annotation for each box: a run's predictions, or else the corrected labels. */
export function* cocoParts(exported: ExportSet): Generator<string> {
  const { dataset, run, oracle } = exported
  const images = new Map<number, { id: number; file_name: string; width: number | null; height: number | null }>()
  const categories = new Map<string, number>()
  const annotations: ({ imageId: number } & Record<string, unknown>)[] = []

  // An annotation is a box, so these alone hold a sample that has none.
  const samples: typeof annotations = []
  for (const row of run ? exported.rows() : correctedRows(exported)) {
    const { imageId, imageName, width, height, result } = row
    if (!images.has(imageId)) images.set(imageId, { id: images.size + 1, file_name: imageName, width, height })
    const category = row.category ?? 'object'
    if (!categories.has(category)) categories.set(category, categories.size + 1)
    samples.push({
      imageId,
      sample_id: row.sourceId,
      expression: wordsIn(row),
      split: row.split,
      category: row.category,
      truth_origin: row.origin ?? undefined,
      truth_bboxes: row.truth?.map(xywh),
      sample_fields: row.fields ?? undefined,
      ...(result && {
        outcome: result.outcome,
        miss: result.miss,
        lostAt: result.lostAt,
        answer: { ...row.details?.fields, ...detailsOf(row) },
      }),
    })
    const boxes = result?.prediction ?? row.truth ?? []
    const drawn = result ? (row.details?.masks ?? []) : row.segmentation ? [row.segmentation] : []
    const size = width && height ? { width, height } : sizeHolding(drawn)
    const outlines = drawn.length === 1 ? drawn.flatMap((outline) => partsOf(outline, boxes, size)) : drawn
    for (const [index, box] of boxes.entries()) {
      const segmentation = outlines[index]
      annotations.push({
        imageId,
        id: annotations.length + 1,
        category_id: categories.get(category),
        bbox: xywh(box),
        point: box.isPoint,
        area: segmentation ? pixelsIn(segmentation, size) : area(box),
        iscrowd: 0,
        segmentation,
        mask_origin: result ? undefined : row.fields?.mask_origin,
        sample_id: row.sourceId,
        expression: wordsIn(row),
        truth_origin: row.origin ?? undefined,
        tags: row.tags.map(({ name }) => name),
        ...(result && {
          score: row.details?.score ?? 1,
          iou: iouOf(row),
          correct: correctOf(row),
          truth_bboxes: row.truth?.map(xywh),
          oracle,
        }),
      })
    }
  }

  // COCO's own images keep COCO's ids, so that its tools can join them to its annotations.
  const cocoIds = new Set([...images.values()].map(({ file_name }) => cocoIdOf(file_name)))
  if (!cocoIds.has(null) && cocoIds.size === images.size) {
    for (const image of images.values()) image.id = cocoIdOf(image.file_name) as number
  }
  const subject = run
    ? `Predictions of ${run.name} on ${dataset.name}${exported.labels === 'corrected' ? ', under corrected labels' : ''}`
    : `Corrected labels of ${dataset.name}`
  const head = {
    info: { description: oracle ? `${subject}. ${oracleLabel(oracle)}` : subject, oracle },
    images: [...images.values()],
    categories: [...categories].map(([name, id]) => ({ id, name })),
  }
  yield JSON.stringify(head).slice(0, -1)
  for (const [name, entries] of Object.entries({ samples, annotations })) {
    yield `,"${name}":[`
    for (const [index, { imageId, ...entry }] of entries.entries())
      yield (index > 0 ? ',\n' : '\n') + JSON.stringify({ image_id: images.get(imageId)?.id, ...entry })
    yield '\n]'
  }
  yield '}\n'
}
