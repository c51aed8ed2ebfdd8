import { Command } from 'commander'
import { formatCount, formatPercent } from '../../core/format.ts'
import { DatasetSummaries } from '../../engine/datasets/summaries.ts'
import { summariseRun } from '../../engine/runs/summary.ts'
import { findDataset } from '../../engine/store/datasets.ts'
import { listRuns } from '../../engine/store/runs.ts'
import { action } from '../action.ts'
import { listing } from '../listing.ts'
import { labelsOption } from '../scoring-options.ts'

export function datasetsCommand(): Command {
  return new Command('datasets').description("list the workspace's datasets").action(
    action(({ context: { db } }) => {
      const datasets = new DatasetSummaries(db).list()
      const rows = datasets.map(({ name, samples, images, missingImages, splits }) => [
        name,
        ...[samples, images, missingImages, splits.length].map(formatCount),
      ])
      return {
        json: datasets,
        text: listing('Datasets', ['name', 'samples', 'images', 'missing', 'splits'], rows, 'No datasets yet.'),
      }
    }),
  )
}

export function runsCommand(): Command {
  return new Command('runs')
    .description("list the workspace's runs, newest first")
    .addOption(labelsOption())
    .action(
      action(({ context }) => {
        const { db } = context
        const runs = listRuns(db)
          .filter(({ probe }) => !probe)
          .map((run) => ({
            ...summariseRun(context, run),
            dataset: findDataset(db, run.datasetId).name,
          }))
        // A series is one line, with the figures of its last step.
        const lines = [
          ...Map.groupBy(runs, ({ id, series }) => (series ? `series ${series.id}` : id)).values(),
        ].flatMap((own) =>
          own
            .toSorted((a, b) => (b.series?.step ?? 0) - (a.series?.step ?? 0))
            .slice(0, 1)
            .map((run) =>
              run.series ? { ...run, name: `${run.series.name} (series of ${formatCount(own.length)})` } : run,
            ),
        )
        const rows = lines.map(
          ({ name, oracle, chosenBy, trial, lineage, failed, dataset, method, status, finished, total, accuracy }) => [
            oracle || trial || chosenBy ? `${name} (${oracle ? 'oracle' : trial ? 'trial' : 'chosen'})` : name,
            dataset,
            method ?? 'imported',
            failed ? 'failed' : status,
            `${formatCount(finished)} of ${formatCount(total)}`,
            formatPercent(failed ? null : accuracy),
            lineage.at(-1)?.name ?? '',
          ],
        )
        return {
          json: runs,
          text: listing(
            context.labels === 'source' ? 'Runs' : 'Runs, under corrected labels',
            ['name', 'dataset', 'method', 'status', 'finished', 'correct', 'from'],
            rows,
            'No runs yet.',
          ),
        }
      }),
    )
}
