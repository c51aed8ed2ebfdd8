import type { PredictionFormat } from '../../../contract/data-formats.ts'
import { InputError } from '../../../core/errors.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import type { LayoutChoice } from '../../../core/mapping/mapping.ts'
import { entriesOf } from '../../../core/mapping/mapping.ts'
import { type OpenFile, openFile, type RowList } from '../files/open-file.ts'
import type { Row } from '../files/rows.ts'
import { isExportedCoco, rowOfExportedTable, rowsOfExportedCoco } from '../formats/own-exports.ts'
import { type Choosing, chooseLayout, type Layout } from '../mapped/choose-layout.ts'
import type { ReadContext } from '../read-sample.ts'
import { lmmsEvalMetric, readInternVl, readLmmsEval, readRefL4, readVlmR1 } from './harnesses.ts'
import { mappedPredictions, type NamedLog, type PredictionReader } from './mapped.ts'
import { hasAnswerBeside, otherNames, usesOurNamesOtherwise } from './other-names.ts'
import type { ReadPrediction } from './prediction.ts'

interface LogLayout extends Layout<PredictionFormat>, NamedLog {
  read?(row: Row): ReadPrediction
  /** For a document whose rows must be put together from several lists. */
  join?(document: Row, warn: ReadContext['warn']): Row[]
}

const OWN: LogLayout = { format: 'jsonl', signs: [] }
const CHAT = 'response.body'

/** The first whose signs a row has takes the file. */
const LAYOUTS: LogLayout[] = [
  {
    format: 'jsonl',
    signs: (row) => row.table !== undefined && ['id', 'pred_x1'].every((name) => name in (row.value as object)),
    prepare: () => (row) => rowOfExportedTable(row, 'predictions'),
  },
  {
    format: 'jsonl',
    signs: ({ value }) => isExportedCoco(value),
    join: (row, warn) => rowsOfExportedCoco(row, 'predictions', warn),
  },
  OWN,
  { format: 'vlm-r1', signs: ['question', 'model_output', 'ground_truth', 'extracted_answer'], read: readVlmR1 },
  { format: 'internvl', signs: ['answer', 'gt_bbox', 'hw'], read: readInternVl },
  { format: 'ref-l4', signs: ['id', 'pred_bbox', 'format'], read: readRefL4, rule: 'ref-l4' },
  { format: 'lmms-eval', signs: (row) => lmmsEvalMetric(row) !== undefined, read: readLmmsEval },
  {
    format: 'screenspot-pro',
    signs: ['img_path', 'prompt_to_evaluate', 'pred'],
    map: {
      image: 'img_path',
      expression: 'prompt_to_evaluate',
      truth_xyxy: 'bbox',
      point: 'pred',
      text: 'raw_response',
    },
    harness: {},
    drops: ['correctness'],
    rule: 'point',
  },
  {
    format: 'vlmevalkit',
    signs: ['index', 'prediction'],
    map: {
      id: 'index',
      text: 'prediction',
      prompt: 'question',
      image: 'image_path',
      expression: 'question',
      truth_xyxy: 'bbox_x1,bbox_y1,bbox_x2,bbox_y2',
      width: 'width',
      height: 'height',
      split: 'split',
    },
    drops: ['image'],
    takes: 'first',
  },
  {
    format: 'openai-batch',
    signs: ['custom_id', 'response'],
    map: {
      id: 'custom_id',
      text: `${CHAT}.choices.0.message.content|${CHAT}.output.content.text.0`,
      prompt_tokens: `${CHAT}.usage.prompt_tokens|${CHAT}.usage.input_tokens`,
      completion_tokens: `${CHAT}.usage.completion_tokens|${CHAT}.usage.output_tokens`,
    },
    drops: ['id'],
  },
]

const PREDICTION_LAYOUTS: Choosing<LogLayout> = {
  layouts: LAYOUTS,
  own: OWN,
  isComplete: (has) =>
    (['id', 'image', 'expression', 'truth_xyxy', 'truth_xywh'] as const).some(has) &&
    (['bbox_xyxy', 'bbox_xywh', 'point', 'text', 'segmentation', 'x1', 'x'] as const).some(has),
  unknown: 'in no known format of predictions. Its rows need an answer, and an id or an image and an expression.',
}

interface LogChoice extends LayoutChoice {
  format?: PredictionFormat | undefined
}

function logLayoutOf(
  file: OpenFile,
  choice: LogChoice,
): { list: RowList; layout: LogLayout; format: PredictionFormat } {
  const { isComplete } = PREDICTION_LAYOUTS
  const found = chooseLayout(file, choice, {
    ...PREDICTION_LAYOUTS,
    // A field that is merely named bbox is as often the truth, so it is an answer only when it is mapped.
    isComplete: (has) =>
      isComplete((field) => has(field) || (field === 'bbox_xyxy' && Boolean(choice.map?.bbox) && has('bbox'))),
  })
  return { ...found, format: found.layout.format }
}

export interface LogReading extends Pick<ReadContext, 'warn' | 'keepImage'> {
  /** The log is to make its own dataset. */
  needsLabels: boolean
  isPreview: boolean
  /** One row at a time, since rows with steps may not fit in memory together. */
  take(prediction: ReadPrediction): void
}

export async function readPredictions(
  path: string,
  choice: LogChoice,
  context: LogReading,
): Promise<{ format: PredictionFormat; rule: BenchmarkRule | undefined; isPartial: boolean; hasOtherAnswer: boolean }> {
  const file = await openFile(path, { usual: 'json', isPreview: context.isPreview })
  const { list, layout, format } = logLayoutOf(file, choice)
  const isUnmapped = layout === OWN && !choice.format && entriesOf(choice.map ?? {}).length === 0
  if (isUnmapped && usesOurNamesOtherwise(list.head, context.needsLabels)) throw otherNames(path)
  if (layout.read && entriesOf(choice.map ?? {}).some(([field]) => field !== 'rows'))
    throw new InputError(`${path} is in the format ${format}, which says itself where its fields are.`)
  const reader: PredictionReader = layout.read
    ? { read: layout.read }
    : mappedPredictions(path, choice, layout, context)
  const prepare = layout.prepare?.()
  for await (const row of layout.join?.(list.head[0] as Row, context.warn) ?? list.all()) {
    const prediction = reader.read(prepare?.(row) ?? row)
    if (prediction) context.take(prediction)
  }
  reader.finish?.(context.warn)
  return {
    format,
    rule: layout.rule,
    isPartial: file.isPartial,
    hasOtherAnswer: isUnmapped && hasAnswerBeside(list.head),
  }
}
