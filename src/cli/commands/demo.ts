import { Command } from 'commander'
import { createDemo } from '../../engine/api/demo.ts'
import { action, type Output } from '../action.ts'
import { followRun } from '../follow-run.ts'

export function demoCommand(): Command {
  return new Command('demo')
    .description('run both methods on the bundled photographs, with the embedded models')
    .action(
      action(async ({ context }) => {
        const reports: Output[] = []
        for (const runId of (await createDemo(context)).runIds) {
          if (!reports.at(-1)?.failed) reports.push(await followRun(context, runId))
        }
        return {
          json: { runs: reports.map(({ json }) => json) },
          text: [
            ...reports.map(({ text }) => text),
            'The demo is model-labelled. Run "groundscope" to read its traces.',
          ].join('\n\n'),
          failed: reports.some(({ failed }) => failed),
        }
      }),
    )
}
