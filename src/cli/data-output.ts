import type { DatasetSummary, ImportedDataset } from '../contract/datasets.ts'
import type { OnProgress } from '../engine/datasets/data-child.ts'
import { counted, grouped } from '../engine/datasets/wording.ts'
import { type Output, warn } from './action.ts'
import { withProgress } from './progress.ts'

/** Shows the steps of an import, a download or an export. A step of one piece has no bar. */
export function withSteps<Value>(work: (report: OnProgress) => Promise<Value>): Promise<Value> {
  return withProgress(async (progress) => {
    let finish = (): void => {}
    let current = ''
    const value = await work(({ step, done, total }) => {
      if (step !== current) finish()
      current = step
      finish = () => void (total > 1 && progress.show(step, total, total))
      if (total > 1) progress.show(step, done, total)
    })
    finish()
    return value
  })
}

export function datasetOutput(dataset: DatasetSummary | ImportedDataset): Output {
  const { name, samples, images, missingImages, splits, warnings } = dataset
  warnings.forEach(warn)
  const changes = 'added' in dataset ? ` (${grouped(dataset.added)} new, ${grouped(dataset.updated)} changed)` : ''
  const missing = missingImages > 0 ? ` (${grouped(missingImages)} missing)` : ''
  const width = Math.max(0, ...splits.slice(0, 50).map((split) => split.name.length))
  const lines = [
    `${name}: ${counted(samples, 'sample')}${changes} on ${counted(images, 'image')}${missing}.`,
    ...splits.slice(0, 50).map((split) => `  ${split.name.padEnd(width)} ${grouped(split.samples).padStart(8)}`),
  ]
  return { json: dataset, text: lines.join('\n') }
}
