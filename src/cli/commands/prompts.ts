import { Argument, Command } from 'commander'
import type { DiffPart, PromptUse, PromptVersion } from '../../contract/prompts.ts'
import { projectionText } from '../../core/comparison/trial.ts'
import { plural } from '../../core/format.ts'
import { PROMPTS } from '../../core/methods/schema.ts'
import { percent } from '../../core/scoring/figures.ts'
import { promptHistories } from '../../engine/analysis/prompt-history.ts'
import { action } from '../action.ts'

/** The lines that changed, with the words marked as git marks them. */
function changedLines(diff: readonly DiffPart[]): string[] {
  const lines = [{ text: '', isChanged: false }]
  for (const { text, change } of diff) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) lines.push({ text: '', isChanged: false })
      const line = lines.at(-1) as (typeof lines)[number]
      if (!change) line.text += piece
      else if (piece || index > 0) {
        line.text += change === 'added' ? `{+${piece}+}` : `[-${piece}-]`
        line.isChanged = true
      }
    }
  }
  return lines.filter(({ isChanged }) => isChanged).map(({ text }) => text)
}

function runLine({ name, accuracy, scored, labels, projected }: PromptUse): string {
  const result = projected
    ? `projected ${projectionText(projected)} against ${projected.base}`
    : scored > 0
      ? `${percent(accuracy)} of ${plural(scored, 'sample')}`
      : 'nothing scored'
  return `  ${name}${labels.length > 0 ? ` (${labels.join(', ')})` : ''}: ${result}`
}

function describe(name: string, { number, from, diff, runs }: PromptVersion): string {
  return [
    from === null
      ? `prompts.${name}, the default`
      : `prompts.${name}, version ${number}, from ${from || 'the default'}`,
    ...changedLines(diff).map((line) => `  | ${line}`),
    ...(runs.length > 0 ? runs.map(runLine) : ['  No run has used it.']),
  ].join('\n')
}

export function promptsCommand(): Command {
  return new Command('prompts')
    .description('the history of the prompts that runs have changed: each diff, its runs and their results')
    .addArgument(new Argument('[prompt]', 'only this one').choices(Object.keys(PROMPTS)))
    .action(
      action(({ context, args: [wanted] }) => {
        const histories = promptHistories(context.db).filter(({ name }) => name === (wanted ?? name))
        const text = histories.flatMap(({ name, versions }) => versions.map((version) => describe(name, version)))
        return { json: histories, text: text.join('\n\n') || `No run has changed ${wanted ? 'that' : 'a'} prompt yet.` }
      }),
    )
}
