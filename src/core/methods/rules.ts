import { hasDefaultDetector, type PinnedSettings } from '../config/settings.ts'
import { methodOf } from './index.ts'

export function keepsToBenchmark(settings: PinnedSettings): boolean {
  return settings.filter.benchmark ?? !methodOf(settings).searchesWidely
}

/** Whether a model's answers get a confidence from the evidence method's ranking. */
export function getsSecondOpinion(settings: PinnedSettings): boolean {
  if (methodOf(settings).chooser !== 'model') return false
  const isCalibrated = hasDefaultDetector(settings) && !settings.select.generalised
  return settings.confidence.enabled ?? (isCalibrated && !keepsToBenchmark(settings))
}
