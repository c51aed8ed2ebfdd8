import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const root = dirname(createRequire(import.meta.url).resolve('groundscope/package.json'))

/** A file that ships with Groundscope. */
export function installedPath(...parts: string[]): string {
  return join(root, ...parts)
}
