import { stripVTControlCharacters } from 'node:util'
import type { Command } from 'commander'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { openWorkspace } from '../engine/api/open-workspace.ts'
import { takeSnapshot } from '../engine/store/snapshots.ts'
import { explained } from './advice.ts'

export interface Invocation<Options> {
  context: EngineContext
  args: string[]
  options: Options & { json?: boolean }
}

/** What a command prints: `json` under `--json`, else `text`. */
export interface Output {
  json: unknown
  text: string
  failed?: boolean
}

/** Users' and models' text must not steer the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '')
}

export function warn(message: string): void {
  console.error(plain(`Warning: ${message}`))
}

export function print({ json, text }: Output, asJson: boolean | undefined): void {
  console.log(asJson ? JSON.stringify(json, null, 2) : plain(text))
}

/** A command's handler, with the workspace opened before it and closed after. One that prints by itself returns nothing. */
export function action<Options = object>(
  handler: (invocation: Invocation<Options>) => Output | undefined | Promise<Output | undefined>,
): (this: Command) => Promise<void> {
  return async function () {
    const options = this.optsWithGlobals<{ workspace?: string; takeOver?: boolean; json?: boolean; labels?: string }>()
    const context = openWorkspace(options)
    try {
      const output = await handler({
        context: context.under(LABEL_SETS.find((set) => set === options.labels)),
        args: this.args,
        options: options as Invocation<Options>['options'],
      })
      if (output) print(output, options.json)
      if (output?.failed) process.exitCode = 1
      await takeSnapshot(context.db).catch((error) => warn(`No snapshot was taken. ${explained(error)}`))
    } finally {
      await context.close()
    }
  }
}
