import type { Benchmark, DatasetFormat, PredictionFormat } from '../../../contract/data-formats.ts'
import type { BenchmarkRule } from '../../../core/geometry/benchmark-rule.ts'
import type { Option } from '../../ui/Select.tsx'

export const DATASET_FORMAT_LABELS: Record<DatasetFormat, string> = {
  jsonl: "Groundscope's own fields",
  csv: 'Groundscope CSV',
  refer: 'Original release (refs pickle)',
  grefcoco: 'gRefCOCO',
  'lmms-lab': 'lmms-lab parquet',
  jxu124: 'jxu124 parquet',
  mdetr: 'MDETR JSON',
  minigpt4: 'MiniGPT-4 JSON',
  'qwen-vl': 'Qwen-VL or InternVL JSONL',
  transvg: 'TransVG .pth',
  'vlm-r1': 'VLM-R1 JSON',
  screenspot: 'ScreenSpot',
  'screenspot-pro': 'ScreenSpot-Pro',
  'ref-l4': 'Ref-L4',
  'osworld-g': 'OSWorld-G',
  vrsbench: 'VRSBench',
  vlmevalkit: 'VLMEvalKit',
  'ms-swift': 'ms-swift',
  reasonseg: 'ReasonSeg',
  voc: 'Pascal VOC or DIOR-RSVG',
  'label-studio': 'Label Studio',
  cvat: 'CVAT for images',
  labelme: 'LabelMe',
  odvg: 'ODVG',
  coco: 'COCO',
}

export const PREDICTION_FORMAT_LABELS: Record<PredictionFormat, string> = {
  jsonl: "Groundscope's own",
  'lmms-eval': 'lmms-eval',
  internvl: 'InternVL',
  'vlm-r1': 'VLM-R1',
  'ref-l4': 'Ref-L4',
  'screenspot-pro': 'ScreenSpot-Pro',
  vlmevalkit: 'VLMEvalKit',
  'openai-batch': "OpenAI's batch output",
}

export const RULE_LABELS: Record<BenchmarkRule, string> = {
  iou: 'IoU above 0.5',
  point: 'A point or centre in the box',
  'ref-l4': "IoU, with Ref-L4's figures",
}

export const BENCHMARK_LABELS: Record<Benchmark, string> = {
  refcoco: 'RefCOCO',
  'refcoco+': 'RefCOCO+',
  refcocog: 'RefCOCOg',
}

export function optionsOf<Id extends string>(labels: Record<Id, string>): Option<Id>[] {
  return Object.entries<string>(labels).map(([id, label]) => ({ id: id as Id, label }))
}

/** The file's or the folder's name without its ending. In the original release that is the folder's. */
export function nameFromPath(path: string): string {
  const parts = path.split(/[\\/]/).filter((part) => part && !/^(g?refs\(.*|instances\.json)$/.test(part))
  return parts.at(-1)?.replace(/\.\w+$/, '') ?? ''
}
