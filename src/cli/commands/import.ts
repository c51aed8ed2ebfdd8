import { resolve } from 'node:path'
import { Command, Option } from 'commander'
import { DATASET_FORMATS, PREDICTION_FORMATS } from '../../contract/data-formats.ts'
import type { ImportedPredictions, ImportedRun, PredictionSource } from '../../contract/datasets.ts'
import { reviewerLabel } from '../../contract/review.ts'
import type { TagsImport } from '../../contract/review-sets.ts'
import { parseBoxConvention } from '../../core/answers/conventions.ts'
import { failureOf, InputError } from '../../core/errors.ts'
import { examples, formatCount, formatPercent, plural } from '../../core/format.ts'
import type { DatasetImport } from '../../engine/datasets/import-dataset.ts'
import { replaceFile } from '../../engine/exports/replace-file.ts'
import { action, type Output, warn } from '../action.ts'
import { withAnswerOptions } from '../answer-options.ts'
import { datasetOutput, importing } from '../data-output.ts'
import { shellWord } from '../follow-run.ts'
import { seriesImportOutput } from '../import-series.ts'
import { layoutChoiceOf, type MappingOptions, withMappingOptions } from '../mapping-options.ts'
import { previewConventions, showMisreading } from '../preview-conventions.ts'
import { labelsOption } from '../scoring-options.ts'

export function importCommand(): Command {
  return new Command('import')
    .description("import a dataset, its images, another system's predictions, a colleague's run, tags, or errata")
    .addCommand(datasetCommand())
    .addCommand(imagesCommand())
    .addCommand(predictionsCommand())
    .addCommand(sharedRunCommand())
    .addCommand(tagsCommand())
    .addCommand(errataCommand())
}

function datasetCommand(): Command {
  return withMappingOptions(new Command('dataset'), 'dataset')
    .description('import annotations; a name that exists is updated by sample id')
    .argument('<path...>', 'files, or folders that hold them')
    .requiredOption('--name <name>', "the dataset's name")
    .option('--images <dir>', 'a folder to search for the images (default: beside the annotations)')
    .addOption(new Option('--format <format>', 'recognised from each file unless given').choices(DATASET_FORMATS))
    .option(
      '--box <convention>',
      "how to read the boxes' numbers: SCALE:ORDER, such as 0-1:xywh (default: pixels)",
      parseBoxConvention,
    )
    .option('--replace', "also change samples that runs or people's work rest on")
    .option('--remove-unlisted', 'remove the samples of earlier imports that these files do not list')
    .action(
      action<Omit<DatasetImport, 'paths'> & MappingOptions>(async ({ context, args: paths, options }) => {
        const { name, images, format, replace, removeUnlisted } = options
        const request = {
          paths,
          name,
          images,
          format,
          replace,
          removeUnlisted,
          ...layoutChoiceOf(context.db, 'dataset', options),
        }
        const imported = await importing(context, 'importDataset', request)
        const { json, text } = datasetOutput(imported)
        const hints = [
          imported.rule === 'point' &&
            "An answer counts as right when it, or its box's centre, lies inside the ground-truth box.",
          imported.unlisted > 0 && 'To remove the samples that are not listed, add --remove-unlisted.',
          imported.trashId !== null &&
            `To undo this import: groundscope restore --import ${JSON.stringify(imported.name)}`,
        ]
        return { json, text: [text, ...hints].filter(Boolean).join('\n') }
      }),
    )
}

function imagesCommand(): Command {
  return new Command('images')
    .description('link a folder of images to a dataset, or check again those that it has')
    .argument('[dir]', 'the folder; its subfolders are searched too')
    .requiredOption('--dataset <name>', 'the dataset')
    .action(
      action<{ dataset: string }>(async ({ context, args: [images], options: { dataset } }) =>
        datasetOutput(await importing(context, 'linkImages', { dataset, images })),
      ),
    )
}

type PredictionOptions = Omit<PredictionSource, 'path'> &
  MappingOptions & { name?: string; series?: string; files?: string; preview?: string; unmatched?: string }

function predictionsCommand(): Command {
  return withAnswerOptions(new Command('predictions'))
    .description("make a run of another system's answers")
    .argument('<file...>', 'logs in a known format, or in any layout with --map; with --series, one folder')
    .option(
      '--dataset <name>',
      'the dataset that was answered (default: a new one, of the images, expressions and ground-truth boxes in the log)',
    )
    .option('--images <dir>', 'without --dataset: a folder to search for the images (default: beside the log)')
    .option('--name <run>', "the new run's name")
    .addOption(
      new Option('--series <name>', 'make a run of each checkpoint in the folder that this series lacks').conflicts([
        'name',
        'preview',
        'unmatched',
      ]),
    )
    .option('--files <text>', 'with --series: only the files that have this in their names')
    .option('--unmatched <file>', 'list there every row that matches no sample')
    .addOption(new Option('--format <format>', 'recognised from each file unless given').choices(PREDICTION_FORMATS))
    .addOption(labelsOption('whose words the system was asked, where a row does not say (default: source)'))
    .option('--split <split>', 'match rows in this split only')
    .option('--preview <dir>', 'import nothing, and draw a few replies there under each likely convention')
    .action(
      action<PredictionOptions>(async ({ context, args: path, options }) => {
        const { dataset, name, images, keepBox, format, split, labels, preview, unmatched } = options
        const layout = layoutChoiceOf(context.db, 'predictions', options)
        const source = { path, dataset, images, keepBox, format, split, labels, ...layout }
        if (options.series !== undefined)
          return seriesImportOutput(context, { ...source, name: options.series, files: options.files })
        if (name === undefined || options.files !== undefined)
          throw new InputError('Give --name for one run, or --series and any --files for a folder of checkpoints.')
        const request = { ...source, name }
        if (unmatched && path.some((one) => resolve(one) === resolve(unmatched)))
          throw new InputError(`The list of unmatched rows would replace ${unmatched}. Choose another file.`)
        if (preview) return previewConventions(context, request, preview)
        try {
          const run = await importing(context, 'importPredictions', { ...request, listsUnmatched: Boolean(unmatched) })
          if (unmatched)
            await replaceFile(
              context.db,
              resolve(unmatched),
              run.unmatchedRows.map((row) => `${row}\n`),
            )
          else if (run.unmatched > 1) run.warnings.push('To list the unmatched rows, add --unmatched FILE.')
          return runOutput(run)
        } catch (error) {
          const { problem } = failureOf(error)
          if (problem.code === 'misread') await showMisreading(context, problem)
          throw error
        }
      }),
    )
}

function sharedRunCommand(): Command {
  return new Command('run')
    .description('import a run, with its traces and tags, from "export --format bundle"')
    .argument('<file>', 'a .groundscope file')
    .option('--name <run>', "the run's name here (default: its own)")
    .option('--dataset <name>', 'the dataset to put it in (default: the same one here, else a new one)')
    .option('--images <dir>', 'a folder to search for the images')
    .action(
      action<{ name?: string; dataset?: string; images?: string }>(async ({ context, args: [path = ''], options }) => {
        const request = { path, name: options.name, dataset: options.dataset, images: options.images }
        return runOutput(await importing(context, 'importRun', request))
      }),
    )
}

function tagsCommand(): Command {
  return new Command('tags')
    .description("import one reviewer's tags and notes on a run")
    .argument('<file>', 'JSON Lines of {"id", "tags": [names], "note"}')
    .requiredOption('--run <name>', 'the run that was reviewed')
    .requiredOption('--reviewer <name>', 'whose tags these are')
    .option('--model-labelled', "a model gave them, so they never count in people's shares")
    .action(
      action<Omit<TagsImport, 'path'>>(
        async ({ context, args: [path = ''], options: { run, reviewer, modelLabelled } }) => {
          const imported = await importing(context, 'importTags', { path, run, reviewer, modelLabelled })
          imported.warnings.forEach(warn)
          const created = imported.createdTags.length > 0 ? ` New tags: ${examples(imported.createdTags, 10)}.` : ''
          const text = `${reviewerLabel(imported.reviewer)} has reviewed ${plural(imported.samples, 'sample')} of ${run}.${created}`
          return { json: imported, text }
        },
      ),
    )
}

function errataCommand(): Command {
  return new Command('errata')
    .description('apply verdicts on labels, from "export --format errata" or a script; no fix of yours is replaced')
    .argument('<file>', 'JSON Lines of {"id", "verdict"} and each verdict\'s fix')
    .requiredOption('--dataset <name>', 'your copy of the dataset')
    .action(
      action<{ dataset: string }>(async ({ context, args: [path = ''], options: { dataset } }) => {
        const imported = await importing(context, 'importErrata', { path, dataset })
        imported.warnings.forEach(warn)
        const settle =
          imported.conflicts.length > 0 ? `\nTo settle: groundscope conflicts --dataset ${shellWord(dataset)}` : ''
        return { json: imported, text: imported.summary + settle }
      }),
    )
}

function runOutput(run: ImportedRun & Partial<ImportedPredictions>): Output {
  run.warnings.forEach(warn)
  const score =
    run.accuracy === null
      ? ''
      : `, ${formatCount(run.correct)} correct (${formatPercent(run.accuracy)} ${run.answers === 'points' ? 'of points inside the ground-truth box' : run.rule === 'point' ? 'of centres inside the ground-truth box' : 'at IoU above 0.5'})`
  return { json: run, text: `${run.name} on ${run.dataset}: ${plural(run.total, 'result')}${score}.` }
}
