import type { DatasetFormat } from '../../../contract/data-formats.ts'
import { isBranch } from '../../../core/mapping/paths.ts'
import type { Container, RowList } from '../files/open-file.ts'
import type { Row } from '../files/rows.ts'
import type { Choosing, Layout } from '../mapped/choose-layout.ts'
import type { ReadContext, ReadSample } from '../read-sample.ts'
import { isCoco, readCoco } from './coco.ts'
import { readCvat } from './cvat.ts'
import { readJxu124, readLmmsLab } from './hugging-face.ts'
import { isLabelStudio, readLabelStudio } from './label-studio.ts'
import { readLabelMe, readReasonSeg } from './labelme.ts'
import type { Named } from './mapped.ts'
import { isMdetr, readMdetr } from './mdetr.ts'
import { readMsSwift } from './ms-swift.ts'
import { readOdvg } from './odvg.ts'
import { isExportedCoco, readExportedCoco, rowOfExportedTable } from './own-exports.ts'
import { readRefs } from './refer.ts'
import { readTransVg } from './transvg.ts'
import { readVoc } from './voc.ts'

export interface DatasetLayout extends Layout<DatasetFormat>, Named {
  /** What its files are written in, for one whose ending does not say. JSON unless given. */
  container?: Container
  /** It joins lists that lie far apart, so the start of a file tells nothing. */
  needsWholeFile?: boolean
  read?(rows: Row[], path: string, context: ReadContext): ReadSample[] | Promise<ReadSample[]>
  /** In place of `read`, where the rows hold images and would not fit in memory together. */
  stream?(list: RowList, path: string, context: ReadContext): Promise<ReadSample[]>
}

const SIZE = { width: 'width', height: 'height' }
const SCREENSHOT = { image: 'img_filename', expression: 'instruction' }

const changed = (row: Row, changes: object): Row => ({ ...row, value: { ...(row.value as object), ...changes } })

/** Its `box_type` says what its coordinates are. */
function osWorldRow(row: Row): Row {
  const { box_type: type, box_coordinates: numbers } = row.value as Record<string, unknown>
  if (type === 'polygon') return changed(row, { box_coordinates: null, polygon: numbers })
  return type === 'refusal' ? changed(row, { box_coordinates: null }) : row
}

/** An image that an earlier row holds is given as that row's index. */
function vlmEvalKitRows(): (row: Row) => Row {
  const images = new Map<unknown, unknown>()
  return (row) => {
    const { index, image } = row.value as Record<string, unknown>
    images.set(index, images.get(image) ?? image)
    return changed(row, { image: images.get(index) })
  }
}

const OWN: DatasetLayout = { format: 'jsonl', signs: [] }

/** The first whose signs a row has takes the file. */
const LAYOUTS: DatasetLayout[] = [
  { format: 'label-studio', signs: isLabelStudio, read: readLabelStudio },
  {
    format: 'csv',
    container: 'csv',
    signs: ['id', 'truth_x1', 'truth_boxes'],
    prepare: () => (row) => rowOfExportedTable(row, 'labels'),
  },
  OWN,
  {
    format: 'refer',
    container: 'pickle',
    signs: ({ value }, { container }) =>
      container === 'pickle' && isBranch(value) && 'ann_id' in value && 'sentences' in value,
    needsWholeFile: true,
    read: readRefs,
  },
  { format: 'jxu124', container: 'parquet', signs: ['sentences', 'bbox', 'raw_image_info'], stream: readJxu124 },
  {
    format: 'grefcoco',
    signs: ({ value }) => isBranch(value) && 'ann_id' in value && 'sentences' in value && !('bbox' in value),
    read: readRefs,
  },
  {
    format: 'lmms-lab',
    container: 'parquet',
    signs: ['question_id', 'answer', 'bbox', 'file_name'],
    stream: readLmmsLab,
  },
  { format: 'mdetr', signs: isMdetr, needsWholeFile: true, read: readMdetr },
  {
    format: 'transvg',
    container: 'pickle',
    signs: ({ value }, { container }) => container === 'pickle' && Array.isArray(value),
    read: readTransVg,
  },
  {
    format: 'minigpt4',
    signs: ['img_id', 'sents'],
    map: { image: 'img_id', expression: 'sents', bbox_xywh: 'bbox', ...SIZE },
  },
  // InternVL uses the same files. Their order is not known to be MiniGPT-4's, so their ids are kept apart.
  {
    format: 'qwen-vl',
    signs: ['image', 'sent', 'bbox'],
    map: { image: 'image', expression: 'sent', bbox_xyxy: 'bbox', ...SIZE },
    idPrefix: 'row-',
  },
  {
    format: 'vlm-r1',
    signs: ['image', 'problem', 'solution'],
    map: { image: 'image', expression: 'normal_caption|problem', bbox_xyxy: 'solution', ...SIZE },
    idPrefix: 'r1-',
    drops: ['normalized_solution', 'bbox_list'],
  },
  {
    format: 'screenspot-pro',
    signs: ['img_filename', 'instruction', 'img_size'],
    map: { ...SCREENSHOT, id: 'id', bbox_xyxy: 'bbox', width: 'img_size.0', height: 'img_size.1' },
    rule: 'point',
  },
  {
    format: 'screenspot',
    signs: ['img_filename', 'instruction'],
    map: { ...SCREENSHOT, bbox_xywh: 'bbox' },
    rule: 'point',
  },
  // The copy on Hugging Face.
  {
    format: 'screenspot',
    signs: ['file_name', 'instruction', 'bbox', 'image.bytes'],
    map: { image: 'file_name', image_data: 'image', expression: 'instruction', bbox_xyxy: 'bbox' },
    box: '0-1:xyxy',
    rule: 'point',
  },
  {
    format: 'osworld-g',
    signs: ['image_path', 'instruction', 'box_type', 'box_coordinates'],
    map: {
      id: 'id',
      image: 'image_path',
      expression: 'instruction',
      bbox_xywh: 'box_coordinates',
      segmentation: 'polygon',
      width: 'image_size.0',
      height: 'image_size.1',
    },
    prepare: () => osWorldRow,
    rule: 'point',
  },
  {
    format: 'ref-l4',
    signs: ['id', 'file_name', 'caption', 'bbox'],
    map: { id: 'id', image: 'file_name', expression: 'caption', bbox_xywh: 'bbox', split: 'split', ...SIZE },
    rule: 'ref-l4',
  },
  {
    format: 'vrsbench',
    signs: ({ value }) =>
      isBranch(value) && 'image_id' in value && 'question' in value && /^\{</.test(`${value.ground_truth}`),
    map: { image: 'image_id', expression: 'question', bbox_xyxy: 'ground_truth', category: 'obj_cls' },
    box: '0-100:xyxy',
  },
  {
    format: 'vlmevalkit',
    container: 'csv',
    signs: ['index', 'image|image_path', 'question', 'bbox_x1'],
    map: {
      id: 'index',
      image: 'image_path|image',
      image_data: 'image',
      expression: 'question',
      bbox_xyxy: 'bbox_x1,bbox_y1,bbox_x2,bbox_y2',
      split: 'split',
      ...SIZE,
    },
    prepare: vlmEvalKitRows,
  },
  { format: 'ms-swift', signs: ['images', 'objects.ref', 'objects.bbox'], read: readMsSwift },
  { format: 'reasonseg', signs: ['shapes', 'text', 'is_sentence'], read: readReasonSeg },
  { format: 'labelme', signs: ['shapes', 'imagePath'], read: readLabelMe },
  { format: 'odvg', signs: ['filename', 'grounding|detection'], read: readOdvg },
  {
    format: 'cvat',
    container: 'xml',
    signs: ({ value }, { container }) =>
      container === 'xml' && isBranch(value) && 'image' in value && 'version' in value,
    read: readCvat,
  },
  {
    format: 'voc',
    container: 'xml',
    signs: ({ value }, { container }) =>
      container === 'xml' && isBranch(value) && 'filename' in value && ('size' in value || 'object' in value),
    read: readVoc,
  },
  { format: 'coco', signs: ({ value }) => isExportedCoco(value), needsWholeFile: true, read: readExportedCoco },
  { format: 'coco', signs: isCoco, needsWholeFile: true, read: readCoco },
]

export const DATASET_LAYOUTS: Choosing<DatasetLayout> = {
  layouts: LAYOUTS,
  own: OWN,
  isComplete: (has) => has('expression') && (has('image') || has('image_data')),
  unknown: 'in no known dataset format. Its rows need an image and an expression.',
}
