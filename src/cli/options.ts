import { readFileSync } from 'node:fs'
import { type Command, InvalidArgumentError } from 'commander'
import { overlay } from '../core/config/overlay.ts'
import { CHAT_ROLES, EMBEDDED_CHAT_MODEL } from '../core/config/settings.ts'
import { InputError, messageOf } from '../core/errors.ts'
import { patchFromAssignments } from './assignments.ts'

export function wholeNumber(min: number, max = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`)
  }
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** A role's settings. */
export function parseModel(text: string): unknown {
  if (text === EMBEDDED_CHAT_MODEL) return { baseUrl: null, model: text }
  const [, model, baseUrl] = /^(.+?)@(https?:.*)$/.exec(text) ?? []
  if (!text.trimStart().startsWith('{')) return model ? { model, baseUrl } : { model: text }
  try {
    return JSON.parse(text)
  } catch {
    throw new InvalidArgumentError('Expected MODEL, MODEL@URL, or the JSON of a role.')
  }
}

export interface ConfigOptions {
  config?: string
  set?: string[]
  concurrency?: number
}

export function withConfigOptions(command: Command): Command {
  return command
    .option('--config <file>', 'a JSON config; every key has a default')
    .option('--set <key.path=value>', 'change one key of the config; repeatable', repeatable)
    .option('--concurrency <n>', 'calls at once to each server', wholeNumber(1, 1024))
}

function readConfig(file: string): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file)))
  } catch (error) {
    throw new InputError(`Cannot read the config ${file}: ${messageOf(error)}`)
  }
}

export function patchesOf({ config, set = [], concurrency }: ConfigOptions): unknown[] {
  const paces =
    concurrency === undefined ? [] : ['detector', 'agent', ...CHAT_ROLES].map((role) => [role, { concurrency }])
  // As one patch, or a new server in --set would drop the concurrency as the old one's.
  return [
    ...(config === undefined ? [] : [readConfig(config)]),
    overlay(Object.fromEntries(paces), patchFromAssignments(set)),
  ]
}
