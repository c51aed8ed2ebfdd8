/** The figures of GroundingAgent (Luo, Chen, Zheng, Dai, Zou and Tian, AAAI 2026), in percent, on the full splits. */
export const PAPER_SPLITS: readonly string[] = [
  'refcoco_val',
  'refcoco_testA',
  'refcoco_testB',
  'refcoco+_val',
  'refcoco+_testA',
  'refcoco+_testB',
  'refcocog_val',
  'refcocog_test',
]

/** By row: a figure for each of the paper's splits and then their mean, or null where it gives none. */
export type PublishedRows = Record<string, readonly (number | null)[]>

export const PUBLISHED_ACCURACY: PublishedRows = {
  ReCLIP: [45.8, 46.7, 45.2, 45.3, 48.5, 42.7, 57.0, 56.2, 48.4],
  'Grounding DINO alone': [50.4, 57.2, 43.2, 51.4, 57.6, 45.8, 67.5, 67.1, 55.0],
  FGVP: [59.6, 65.0, 52.0, 60.0, 66.8, 49.7, 63.3, 63.4, 60.0],
  GroundVLP: [59.1, 69.2, 48.7, 61.8, 70.6, 51.0, 69.1, 69.0, 62.3],
  GroundingAgent: [67.1, 73.3, 60.1, 62.4, 67.6, 53.8, 67.9, 68.8, 65.1],
  'GroundingAgent, 5 descriptions': [68.5],
}

export const PUBLISHED_ORACLES: PublishedRows = {
  'Oracle Query+': [82.9, 83.7, 78.8, 85.9, 82.5, 86.4, 89.6, 90.2, 85.0],
  'Oracle Query': [91.4, 91.4, 86.6, 91.4, 89.9, 90.2, 91.8, 92.4, 90.6],
}

export const PUBLISHED_RECALL: PublishedRows = {
  APE: [98.6, 98.7, 97.9, 98.1, 98.5, 98.0, 98.4, 98.6, 98.3],
  'Grounding DINO': [98.3, 98.7, 97.6, 97.9, 99.0, 97.8, 98.2, 98.3, 98.2],
  OWL: [95.7, 96.3, 92.6, 95.7, 95.7, 93.0, 95.0, 95.3, 94.9],
  'YOLO-World': [94.4, 96.7, 91.1, 94.2, 95.7, 91.3, 93.2, 93.8, 93.8],
}

export const PUBLISHED_SELECTORS: PublishedRows = {
  'DeepSeek-R1': [null, 75.9, 60.3],
  'DeepSeek-V3': [null, 73.3, 60.1],
  'DeepSeek-R1-Llama-8B': [null, 59.7, 47.7],
  'Llama-3.1-8B': [null, 55.0, 44.0],
  'Qwen2.5-7B': [null, 52.0, 41.6],
}

export const PUBLISHED_MASKS: PublishedRows = { GroundingAgent: [57.3, null, null, 51.2, null, null, 56.5] }

export const PUBLISHED_REJECTIONS: PublishedRows = { GroundingAgent: [null, null, null, 0.77, 0.73, 1.69] }

/** Recall on targets under 5% and under 20% of the image. */
export const PUBLISHED_SMALL_TARGETS: Record<string, readonly [number, number]> = {
  APE: [96.9, 98.1],
  'Grounding DINO': [95.3, 96.9],
  OWL: [94.9, 93.9],
  'YOLO-World': [90.2, 92.5],
}

export const PUBLISHED_MEAN_STEPS = 3.4
export const PUBLISHED_DEVIATION = 0.55
