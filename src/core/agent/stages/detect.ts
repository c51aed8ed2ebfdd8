import { type Attempt, record } from '../attempt.ts'
import type { Step } from '../method.ts'
import { filterDetections } from './filter.ts'

export const DETECTION_STEPS: Step[] = [
  { stage: 'detect', models: ['detector'] },
  { stage: 'filter', settings: ['filter'] },
]

/** Stages 3 and 4. */
export async function findCandidates(attempt: Attempt, concepts: string[], threshold: number): Promise<void> {
  const { config, models, image, trace } = attempt
  const found = await models.detect(concepts, Math.min(threshold, config.detector.recordThreshold))
  const reply = `${found.detections.filter(({ score }) => score >= threshold).length} boxes at ${threshold} or more`
  record(attempt, { stage: 'detect', role: 'detector', prompt: concepts.join(', '), reply, thinking: null }, found)
  Object.assign(trace, { threshold }, filterDetections(found.detections, image, { ...config.filter, threshold }))
}
