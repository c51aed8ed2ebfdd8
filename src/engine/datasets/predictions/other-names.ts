import { valueAtPath } from '../../../core/mapping/paths.ts'
import { proposeLayout } from '../../../core/mapping/propose.ts'
import type { Row } from '../files/rows.ts'
import { MappingError } from '../mapped/mapped-rows.ts'

// A log may use our names for other things, such as `text` for its expression or `bbox_xyxy` for its ground truth.

const has = (rows: readonly Row[], path: string): boolean => rows.some((row) => valueAtPath(row, path) !== undefined)

/** Under our names the rows lack what is needed, and a mapping would find it. */
export function usesOurNamesOtherwise(rows: readonly Row[], needsLabels: boolean): boolean {
  const labels = ['image|image_data', 'expression', 'truth_xyxy|truth_xywh']
  const lacksLabels = needsLabels && !labels.every((path) => has(rows, path))
  const lacksAnswers =
    !has(rows, 'bbox_xyxy|bbox_xywh|point|segmentation|x1|x') &&
    !rows.some((row) => /\d\D{1,20}\d/.test(`${valueAtPath(row, 'text')}`))
  if (!lacksLabels && !lacksAnswers) return false
  const { map = {} } = proposeLayout(rows, 'predictions')
  if (lacksLabels && map.image && map.expression && (map.truth_xyxy ?? map.truth_xywh)) return true
  return lacksAnswers && map.expression === 'text' && Boolean(map.bbox_xyxy ?? map.bbox_xywh ?? map.point ?? map.text)
}

/** They may be a dataset's rows with an answer added to each. They are, if their boxes prove to be the labels. */
export function hasAnswerBeside(rows: readonly Row[]): boolean {
  if (!has(rows, 'expression') || has(rows, 'text')) return false
  const { truth_xyxy, truth_xywh } = proposeLayout(rows, 'predictions').map ?? {}
  return /^(bbox_xy..$|x1?,)/.test(truth_xyxy ?? truth_xywh ?? '')
}

export function otherNames(path: string): MappingError {
  return new MappingError(`${path} seems to have its answers or its labels under names of its own.`, path)
}
