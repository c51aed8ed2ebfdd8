import { Command, Option } from 'commander'
import { chartOfSet } from '../../charts/tag-charts.ts'
import type { TableFormat } from '../../contract/analysis.ts'
import { reviewerLabel } from '../../contract/review.ts'
import { type DrawRequest, drawInWords, MAX_SET_SIZE } from '../../contract/review-sets.ts'
import { estimateInWords } from '../../core/cost/estimate-text.ts'
import { InputError } from '../../core/errors.ts'
import { STRATA } from '../../core/facets/facets.ts'
import { formatCount, plural } from '../../core/format.ts'
import { renderTables } from '../../engine/analysis/tables/render.ts'
import { drawSet } from '../../engine/browse/draw-set.ts'
import { typedFilter } from '../../engine/exports/choose.ts'
import { setComparisonTable, setTables } from '../../engine/exports/review-tables.ts'
import { reportAudit } from '../../engine/review/audit/audit-report.ts'
import { estimateProposals, proposeTags } from '../../engine/review/propose-tags.ts'
import { compareSets, reportSet } from '../../engine/review/set-report.ts'
import { namesake } from '../../engine/store/names.ts'
import { findSet, listSets, membersOf, nameReviewers } from '../../engine/store/review-sets.ts'
import { listReviewers } from '../../engine/store/reviewers.ts'
import { findRun } from '../../engine/store/runs.ts'
import { moveToTrash } from '../../engine/store/trash.ts'
import { write } from '../../engine/store/write.ts'
import { action, plain, warn } from '../action.ts'
import { patchFromAssignments } from '../assignments.ts'
import { followJob } from '../follow-job.ts'
import { repeatable, wholeNumber } from '../options.ts'
import { saveFigure } from '../save-figure.ts'
import { formatOption, labelsOption } from '../scoring-options.ts'

export function reviewCommand(): Command {
  const command = new Command('review').description('draw a random set of samples to tag, and report its tags')
  for (const part of [
    drawCommand,
    listCommand,
    reviewersCommand,
    reportCommand,
    compareCommand,
    proposeCommand,
    deleteCommand,
  ])
    command.addCommand(part())
  return command
}

function drawCommand(): Command {
  return new Command('draw')
    .description("draw a named set from a run's samples; it stays fixed")
    .argument('<run>')
    .requiredOption('--name <set>', "the set's name")
    .option('--size <n>', 'how many samples', wholeNumber(1, MAX_SET_SIZE), 200)
    .option('--seed <s>', 'the same seed gives the same set', wholeNumber(0), 0)
    .option('--filter <filter>', 'as in the address of the grid', 'verdict=wrong')
    .addOption(new Option('--by <facet>', 'draw from each of its values in proportion').choices(STRATA))
    .addOption(labelsOption())
    .action(
      action<Omit<DrawRequest, 'filter'> & { filter: string }>(
        ({ context: { judged: db }, args: [run = ''], options }) => {
          const set = drawSet(db, { ...options, filter: { ...typedFilter(options.filter), run: findRun(db, run).id } })
          if (set.size < options.size) warn(`Only ${formatCount(set.size)} pass the filter, so the set holds them all.`)
          const ids = membersOf(db, set.id).map(({ sourceId }) => sourceId)
          return { json: { ...set, ids }, text: `Drew "${set.name}" from ${set.runName}: ${drawInWords(set)}.` }
        },
      ),
    )
}

function listCommand(): Command {
  return new Command('list').description('the review sets, and how far each reviewer is').action(
    action(({ context }) => {
      const sets = listSets(context.db)
      const lines = sets.flatMap((set) => [
        `${set.name}, on ${set.runName}: ${drawInWords(set)}`,
        ...set.reviewers.map((one) => `  ${reviewerLabel(one)}: ${formatCount(one.reviewed)} reviewed`),
      ])
      return { json: sets, text: lines.join('\n') || 'There is no review set yet.' }
    }),
  )
}

function reviewersCommand(): Command {
  return new Command('reviewers')
    .description("name the people whose reviews count in a set's report")
    .argument('<set>')
    .argument('<names...>')
    .action(
      action(async ({ context: { db }, args: [set = '', ...names] }) => {
        const chosen = names.map((name) => {
          const reviewer = namesake(name, listReviewers(db))
          if (!reviewer) throw new InputError(`There is no reviewer "${name}".`)
          return reviewer
        })
        const ids = chosen.map(({ id }) => id)
        await write(db, () => nameReviewers(db, findSet(db, set).id, ids))
        return { json: chosen, text: `The reviewers of "${set}" are ${chosen.map(({ name }) => name).join(', ')}.` }
      }),
    )
}

function reportCommand(): Command {
  return new Command('report')
    .description(
      "each tag's share with its interval, the accuracy that it costs, and the reviewers' agreement; of an audit, the share of bad labels",
    )
    .argument('<set>')
    .addOption(formatOption())
    .option('--figure <file>', 'also save the shares as a chart; ends in .svg or .pdf')
    .action(
      action<{ format: TableFormat; figure?: string }>(async ({ context, args: [set = ''], options }) => {
        if (findSet(context.db, set).audit) {
          if (options.figure) throw new InputError('An audit has no chart. Leave out --figure.')
          const audit = reportAudit(context.db, set)
          const table = { title: `${audit.set.name}: ${drawInWords(audit.set)}`, rows: [], notes: audit.sentences }
          return { json: audit, text: renderTables([table], options.format) }
        }
        const report = reportSet(context.db, set)
        if (options.figure) await saveFigure(context, chartOfSet(report), options.figure)
        return { json: report, text: renderTables(setTables(report), options.format) }
      }),
    )
}

function compareCommand(): Command {
  return new Command('compare')
    .description("two sets' shares, and their differences")
    .argument('<set>')
    .argument('<other>')
    .addOption(formatOption())
    .action(
      action<{ format: TableFormat }>(({ context, args: [set = '', other = ''], options }) => {
        const comparison = compareSets(context.db, set, other)
        return { json: comparison, text: renderTables([setComparisonTable(comparison)], options.format) }
      }),
    )
}

function proposeCommand(): Command {
  return new Command('propose')
    .description("let a vision model tag a set from the tags' descriptions; without --yes, only estimate the cost")
    .argument('<set>')
    .requiredOption('--server <url>', 'an OpenAI-compatible base URL')
    .requiredOption('--model <name>', 'a model on it that sees images')
    .option(
      '--set <key=value>',
      'another key of a chat role, such as apiKeyEnv=KEY or price.input=0.4; repeatable',
      repeatable,
    )
    .option('--yes', 'go on after the estimate')
    .action(
      action<{ server: string; model: string; set?: string[]; yes?: boolean }>(
        async ({ context, args: [set = ''], options }) => {
          const more = patchFromAssignments((options.set ?? []).map((assignment) => `captioner.${assignment}`)) as {
            captioner?: object
          }
          const request = {
            setId: findSet(context.db, set).id,
            model: { ...more.captioner, baseUrl: options.server, model: options.model },
          }
          const estimate = estimateProposals(context.db, request)
          if (estimate.samples === 0) throw new InputError(`${options.model} has tagged all of this set already.`)
          const forecast = `${plural(estimate.samples, 'sample')} to tag: ${estimateInWords(estimate)}.`
          if (!options.yes) return { json: { estimate }, text: `${forecast} Add --yes to go on.` }
          console.error(plain(forecast))
          const proposed = await followJob(proposeTags(context, request))
          proposed.warnings.forEach(warn)
          const text = `${reviewerLabel(proposed.reviewer)} has tagged ${plural(proposed.tagged, 'sample')}.`
          return { json: { estimate, ...proposed }, text, failed: proposed.failed > 0 }
        },
      ),
    )
}

function deleteCommand(): Command {
  return new Command('delete')
    .description('move a set to the trash; its tags and notes stay')
    .argument('<set>')
    .action(
      action(async ({ context: { db }, args: [name = ''] }) => {
        const set = findSet(db, name)
        await write(db, () => moveToTrash(db, 'set', set))
        return { json: set, text: `Moved the set "${set.name}" to the trash. Its tags and notes stay.` }
      }),
    )
}
