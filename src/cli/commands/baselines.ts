import { Command } from 'commander'
import { InputError } from '../../core/errors.ts'
import { baselinesFor } from '../../engine/analysis/probes/baselines.ts'
import { baselinesTable } from '../../engine/analysis/tables/probes.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { findDataset } from '../../engine/store/datasets.ts'
import { action } from '../action.ts'
import { ruleOf, type ScoringOptions, withScoringOptions } from '../scoring-options.ts'

export function baselinesCommand(): Command {
  const command = new Command('baselines')
    .description("the accuracy of answering without the words, from a dataset's labels alone")
    .argument('<dataset>')
    .option('--split <split>', 'only this split')
  return withScoringOptions(command).action(
    action<ScoringOptions & { split?: string }>(({ context: { judged: db, labels }, args: [name = ''], options }) => {
      const { split, format } = options
      const subject = split ? `${name}, ${split}` : name
      const found = baselinesFor(db, { datasetId: findDataset(db, name).id, split }, ruleOf(options))
      if (found.meanObjects === null) throw new InputError(`${subject} has no labelled sample.`)
      return { json: found, text: renderTables([baselinesTable(subject, found, labels)], format) }
    }),
  )
}
