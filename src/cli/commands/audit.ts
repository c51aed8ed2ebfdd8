import { Command } from 'commander'
import { AUDIT_DEFAULTS, type AuditRequest, type Suspect } from '../../contract/audit.ts'
import { drawInWords, MAX_SET_SIZE } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import { examples, formatCount, formatDecimal, plural } from '../../core/format.ts'
import { auditOfDataset } from '../../engine/review/audit/audit-report.ts'
import { drawAudit } from '../../engine/review/audit/draw-audit.ts'
import { rankLabels } from '../../engine/review/audit/suspects.ts'
import { membersOf } from '../../engine/store/review-sets.ts'
import { findRun, type Run } from '../../engine/store/runs.ts'
import { action, type Invocation, type Output } from '../action.ts'
import { shellWord } from '../follow-run.ts'
import { wholeNumber } from '../options.ts'
import { labelsOption } from '../scoring-options.ts'

const SHOWN = 20
const DRAW_OPTIONS = ['suspects', 'random', 'seed', 'withoutImages'] as const

type Options = Partial<Pick<AuditRequest, (typeof DRAW_OPTIONS)[number]>> & { queue?: string; limit?: number }

function entryOf({ id, expression, score, reasons, verdict }: Suspect, place: number): string {
  const head = `${place + 1}. ${id} “${expression}”, score ${formatDecimal(score)}${verdict ? `, judged ${verdict}` : ''}`
  return [head, ...reasons].join('\n   ')
}

function ranking({ context, args, options }: Invocation<Options>): Output {
  if (DRAW_OPTIONS.some((option) => option in options))
    throw new InputError('--suspects, --random, --seed and --without-images go with --queue NAME.')
  const { runs, suspects } = rankLabels(context.judged, args)
  const names = runs.map(({ name }) => name)
  const audit = auditOfDataset(context.db, (runs[0] as Run).datasetId)
  const doubted = suspects.filter(({ reasons }) => reasons.length > 0)
  const text = [
    `By ${examples(names, 6)}, something speaks against ${formatCount(doubted.length)} of ${plural(suspects.length, `${context.labels} label`)}.`,
    ...doubted.slice(0, options.limit ?? SHOWN).map(entryOf),
    ...(audit?.sentences ?? []),
    'To judge them, add --queue NAME and open it under Review in the app.',
  ]
  const json = { runs: names, scoredAgainst: context.labels, samples: suspects.length, audit }
  return { json: { ...json, suspects: suspects.slice(0, options.limit) }, text: text.join('\n') }
}

function queue({ context: { db, labels }, args, options }: Invocation<Options>, name: string): Output {
  if (labels === 'corrected' || options.limit !== undefined)
    throw new InputError(
      'A queue is drawn from the source labels, and sized by --suspects and --random. Leave out --labels and --limit.',
    )
  const set = drawAudit(db, { ...AUDIT_DEFAULTS, ...options, name, runIds: args.map((run) => findRun(db, run).id) })
  const ids = membersOf(db, set.id).map(({ sourceId }) => sourceId)
  const next = `Judge them under Review in the app. For the estimate: groundscope review report ${shellWord(set.name)}`
  return { json: { ...set, ids }, text: `Drew "${set.name}": ${drawInWords(set)}.\n${next}` }
}

export function auditCommand(): Command {
  const size = wholeNumber(0, MAX_SET_SIZE / 2)
  return new Command('audit')
    .description("rank a dataset's labels by how likely they are to be wrong, or draw a queue of them to judge")
    .argument('<run...>', 'one will do, and unrelated ones do better')
    .option('--limit <n>', `only the first N (default: ${SHOWN}, and all with --json)`, wholeNumber(1))
    .addOption(labelsOption('rank the labels as imported, or with their errata (default: source)'))
    .option('--queue <name>', 'draw a review set of suspects, with random labels mixed in')
    .option('--suspects <n>', `with --queue: how many (default: ${AUDIT_DEFAULTS.suspects})`, size)
    .option('--random <n>', `with --queue: how many (default: ${AUDIT_DEFAULTS.random})`, size)
    .option('--seed <s>', `with --queue: of the random draw (default: ${AUDIT_DEFAULTS.seed})`, wholeNumber(0))
    .option('--without-images', 'with --queue: also draw the labels whose image is missing')
    .action(
      action<Options>((invocation) =>
        invocation.options.queue === undefined ? ranking(invocation) : queue(invocation, invocation.options.queue),
      ),
    )
}
