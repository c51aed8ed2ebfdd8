export const DATASET_FORMATS = [
  'jsonl',
  'csv',
  'refer',
  'grefcoco',
  'lmms-lab',
  'jxu124',
  'mdetr',
  'minigpt4',
  'qwen-vl',
  'transvg',
  'vlm-r1',
  'screenspot',
  'screenspot-pro',
  'ref-l4',
  'osworld-g',
  'vrsbench',
  'vlmevalkit',
  'ms-swift',
  'reasonseg',
  'voc',
  'label-studio',
  'cvat',
  'labelme',
  'odvg',
  'coco',
] as const
export type DatasetFormat = (typeof DATASET_FORMATS)[number]

export const PREDICTION_FORMATS = [
  'jsonl',
  'lmms-eval',
  'internvl',
  'vlm-r1',
  'ref-l4',
  'screenspot-pro',
  'vlmevalkit',
  'openai-batch',
] as const
export type PredictionFormat = (typeof PREDICTION_FORMATS)[number]

/** The evaluation splits that can be downloaded. */
export const FETCHABLE = {
  refcoco: ['val', 'testA', 'testB'],
  'refcoco+': ['val', 'testA', 'testB'],
  refcocog: ['val', 'test'],
} as const
export type Benchmark = keyof typeof FETCHABLE
export const BENCHMARKS = Object.keys(FETCHABLE) as Benchmark[]

/** Each export format with the ending of its file's name. */
export const EXPORT_ENDINGS = {
  jsonl: '.jsonl',
  csv: '.csv',
  coco: '.coco.json',
  dataset: '.dataset.jsonl',
  errata: '.errata.jsonl',
  png: '.png',
  bundle: '.groundscope',
} as const
export type ExportFormat = keyof typeof EXPORT_ENDINGS
export const EXPORT_FORMATS = Object.keys(EXPORT_ENDINGS) as ExportFormat[]
