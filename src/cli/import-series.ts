import { importedInWords } from '../contract/series-text.ts'
import { InputError } from '../core/errors.ts'
import { formatCount, formatPercent } from '../core/format.ts'
import type { EngineContext } from '../engine/api/context.ts'
import type { SeriesImport } from '../engine/datasets/series/import-series.ts'
import { type Output, warn } from './action.ts'
import { importing } from './data-output.ts'
import { listing } from './listing.ts'

/** `import predictions FOLDER --series NAME` */
export async function seriesImportOutput(
  context: EngineContext,
  { path: [folder, ...more], ...request }: SeriesImport & { path: string[] },
): Promise<Output> {
  if (more.length > 0)
    throw new InputError('--series takes one folder, with a subfolder or a file for each checkpoint.')
  const imported = await importing(context, 'importSeries', { ...request, folder })
  imported.warnings.forEach(warn)
  const rows = imported.added.map(({ run, total, correct, accuracy }) => [
    run,
    formatCount(total),
    formatCount(correct),
    formatPercent(accuracy),
  ])
  const said = importedInWords(imported)
  const next = `To see what training changed: groundscope series ${JSON.stringify(imported.name)}`
  return {
    json: imported,
    text: `${listing(said, ['run', 'results', 'correct', 'accuracy'], rows, said)}\n${next}`,
    failed: imported.failed.length > 0,
  }
}
