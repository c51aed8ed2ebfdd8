import { Command, CommanderError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { failureOf, InputError } from '../core/errors.ts'
import { plain } from './action.ts'
import { explained } from './advice.ts'
import { appCommand } from './commands/app.ts'
import { auditCommand } from './commands/audit.ts'
import { baselinesCommand } from './commands/baselines.ts'
import { compareCommand } from './commands/compare.ts'
import { conflictsCommand } from './commands/conflicts.ts'
import { demoCommand } from './commands/demo.ts'
import { doctorCommand } from './commands/doctor.ts'
import { experimentCommand } from './commands/experiment.ts'
import { exportCommand } from './commands/export.ts'
import { fetchCommand } from './commands/fetch.ts'
import { figureCommand } from './commands/figure.ts'
import { findingsCommand } from './commands/findings.ts'
import { groundCommand } from './commands/ground.ts'
import { importCommand } from './commands/import.ts'
import { installCommand } from './commands/install.ts'
import { datasetsCommand, runsCommand } from './commands/list.ts'
import { lookAlikesCommand } from './commands/look-alikes.ts'
import { mappingsCommand } from './commands/mappings.ts'
import { masksCommand } from './commands/masks.ts'
import { mergeCommand } from './commands/merge.ts'
import { modelsCommand } from './commands/models.ts'
import { probeCommand } from './commands/probe.ts'
import { promptsCommand } from './commands/prompts.ts'
import { recoverCommand } from './commands/recover.ts'
import { reportCommand } from './commands/report.ts'
import { resumeCommand } from './commands/resume.ts'
import { reviewCommand } from './commands/review.ts'
import { runCommand } from './commands/run.ts'
import { seriesCommand } from './commands/series.ts'
import { serveCommand } from './commands/serve.ts'
import { tableCommand } from './commands/table.ts'
import { compactCommand, deleteCommand, restoreCommand, trashCommand } from './commands/trash.ts'

const program = new Command('groundscope')
  .description('Run, inspect and compare visual grounding.')
  .version(manifest.version)
  .option('--workspace <dir>', "where datasets, runs and tags are kept (default: the platform's data folder)")
  .option('--take-over', 'open a workspace that another host claims but no longer uses')
  .option('--json', 'print one JSON value on stdout')

for (const command of [
  appCommand(),
  serveCommand(),
  demoCommand(),
  groundCommand(),
  importCommand(),
  mappingsCommand(),
  datasetsCommand(),
  runsCommand(),
  promptsCommand(),
  fetchCommand(),
  runCommand(),
  resumeCommand(),
  experimentCommand(),
  reportCommand(),
  findingsCommand(),
  probeCommand(),
  baselinesCommand(),
  lookAlikesCommand(),
  masksCommand(),
  compareCommand(),
  seriesCommand(),
  tableCommand(),
  figureCommand(),
  reviewCommand(),
  auditCommand(),
  exportCommand(),
  mergeCommand(),
  conflictsCommand(),
  deleteCommand(),
  trashCommand(),
  restoreCommand(),
  compactCommand(),
  recoverCommand(),
  modelsCommand(),
  installCommand(),
  doctorCommand(),
]) {
  program.addCommand(command)
}

function configure(command: Command): void {
  command.exitOverride().configureHelp({ showGlobalOptions: true })
  command.commands.forEach(configure)
}
configure(program)

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1))

try {
  // Not commander's default command, which would take a mistyped command for an argument.
  const { operands, unknown } = program.parseOptions(process.argv.slice(2))
  await program.parseAsync(operands.length + unknown.length === 0 ? [...process.argv, 'app'] : process.argv)
} catch (error) {
  const isUsage = error instanceof CommanderError
  if (!isUsage) console.error(plain(`Error: ${explained(error)}`))
  process.exitCode = isUsage && error.exitCode === 0 ? 0 : isUsage || error instanceof InputError ? 2 : 1
  if (process.exitCode !== 0 && program.opts().json)
    console.log(JSON.stringify({ error: explained(error), problem: failureOf(error).problem }))
}
