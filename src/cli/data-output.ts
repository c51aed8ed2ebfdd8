import { changesInWords, type DatasetSummary, type ImportedDataset } from '../contract/datasets.ts'
import { formatCount, plural } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import type { Work } from '../engine/api/job.worker.ts'
import { startWork } from '../engine/api/work.ts'
import { type Output, warn } from './action.ts'
import { followJob } from './follow-job.ts'

/** Does an import in the foreground. */
export function importing<Name extends keyof Work>(
  context: EngineContext,
  operation: Name,
  input: Parameters<Work[Name]>[0],
): Promise<Awaited<ReturnType<Work[Name]>>> {
  return followJob(startWork(context, { kind: 'import', title: 'Import' }, operation, input))
}

export function datasetOutput(dataset: DatasetSummary | ImportedDataset): Output {
  const { name, samples, images, missingImages, splits, warnings } = dataset
  warnings.forEach(warn)
  const changes = 'added' in dataset ? ` (${changesInWords(dataset)})` : ''
  const missing = missingImages > 0 ? ` (${formatCount(missingImages)} missing)` : ''
  const width = Math.max(0, ...splits.slice(0, 50).map((split) => split.name.length))
  const lines = [
    `${name}: ${plural(samples, 'sample')}${changes} on ${plural(images, 'image')}${missing}.`,
    ...splits.slice(0, 50).map((split) => `  ${split.name.padEnd(width)} ${formatCount(split.samples).padStart(8)}`),
  ]
  return { json: dataset, text: lines.join('\n') }
}
