import type { Caveat, Coverage } from '../../contract/analysis.ts'
import { formatCount, plural } from '../../core/format.ts'
import { labelsOf } from '../../core/pipeline/server-facts.ts'
import { OFFICIAL_COUNTS } from '../../core/scoring/official-splits.ts'
import { isResumable } from '../runs/resumable.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import type { SetAside } from '../store/errata-figures.ts'
import { countPoints } from '../store/run-figures.ts'
import type { Run } from '../store/runs.ts'
import { serverFactsOf } from '../store/server-facts.ts'
import { trialFactsOf } from '../store/trials.ts'
import { wordsCaveats } from './both-labels.ts'

/** `labelled` counts the split's labelled samples. Those that errata set aside are no gap in it. */
export function coverageOf(
  split: string | null,
  scored: number,
  images: number,
  labelled: number,
  { dropped, unasked }: SetAside = { dropped: 0, unasked: 0 },
): Coverage {
  const official = OFFICIAL_COUNTS.get(split ?? '')
  const aside = dropped + unasked
  const fullSize = (official?.expressions ?? labelled) - aside
  const hasImages = aside > 0 || images === (official?.images ?? images)
  const complete = scored === fullSize && scored === labelled - aside && hasImages
  return { split, scored, fullSize, official: official !== undefined && aside === 0, complete }
}

export function subsetCaveats(splits: readonly Coverage[]): Caveat[] {
  const partial = splits.filter(({ complete }) => !complete)
  if (partial.length === 0) return []
  const parts = partial.map(
    ({ split, scored, fullSize, official }) =>
      `${split ?? (splits.length > 1 ? 'no split' : 'the dataset')} ${formatCount(scored)} of ${official ? 'the official ' : ''}${formatCount(fullSize)}`,
  )
  return [{ label: 'subset', text: `Not the full split, so no benchmark figure. Samples scored: ${parts.join('; ')}.` }]
}

export function chosenCaveats(choosers: readonly string[]): Caveat[] {
  if (choosers.length === 0) return []
  const text = `These samples were chosen by the results of ${choosers.join(' and ')}. Its failures can only improve and its successes only worsen, so figures on them do not hold for other samples, and there is no p-value.`
  return [{ label: 'chosen', text }]
}

export function runCaveats(db: Database, run: Run): Caveat[] {
  const { total, finished, errors, record } = run
  const config = record?.config
  const caveats = wordsCaveats(db, run.id)
  if (config?.oracle) {
    const text = `It was given the truth (oracle "${config.oracle}"), so it is a diagnosis and not a result.`
    caveats.push({ label: 'oracle', text })
  }
  const trial = trialFactsOf(db, run.id)
  if (trial) {
    const text = `It is a trial, on samples that pass ${decodeURIComponent(trial.filter) || 'no filter'} and ${formatCount(trial.control)} others. Quote its projection and not its accuracy.`
    caveats.push({ label: 'trial', text })
  }
  // Only a model that writes its own answer can give a point.
  const points = record?.plan.stages.includes('filter') ? 0 : countPoints(db, run.id)
  if (run.rule === 'point') {
    const text =
      "By its benchmark's rule, an answer is right when it, or its box's centre, lies inside the ground-truth box. That is point accuracy, not accuracy by IoU."
    caveats.push({ label: 'points', text })
  } else if (points > 0) {
    const text = `${formatCount(points)} of its answers are points, which are right when inside the ground-truth box. That is point accuracy, not accuracy by IoU.`
    caveats.push({ label: 'points', text })
  }
  if (finished < total) {
    const text = `${formatCount(finished)} of ${formatCount(total)} samples are finished. The rest count as neither right nor wrong.`
    caveats.push({ label: 'unfinished', text })
  }
  if (errors > 0) {
    const retry = isResumable(run) ? ' Resume the run to try again.' : ''
    const text = `${plural(errors, 'sample')} failed with an error, which counts as wrong.${retry}`
    caveats.push({ label: 'errors', text })
  }
  if (run.pauseProblem?.code === 'misread') caveats.push({ label: 'misread', text: run.pauseReason ?? '' })
  if (config) caveats.push(...labelsOf(serverFactsOf(db, run.id), config))
  if (findDataset(db, run.datasetId).fingerprint !== run.datasetFingerprint) {
    const text = "The dataset has changed since the run was made. Its answers are scored against today's labels."
    caveats.push({ label: 'dataset changed', text })
  }
  return caveats
}

export function proposedCaveats(proposed: number, masks: readonly { isBySam: boolean }[] = []): Caveat[] {
  const bySam = masks.filter(({ isBySam }) => isBySam).length
  const sentences = [
    proposed > 0 && `A model proposed the ground-truth box of ${plural(proposed, 'sample')}, which favours that model.`,
    bySam > 0 && `SAM made the true mask of ${plural(bySam, 'sample')}, which favours models that are built on SAM.`,
  ].filter(Boolean)
  return sentences.length > 0 ? [{ label: 'model-labelled', text: sentences.join(' ') }] : []
}
