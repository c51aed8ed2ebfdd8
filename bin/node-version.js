import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Where the install step puts a newer Node when the system's is too old. */
export const providedPrefix = fileURLToPath(new URL('../.node', import.meta.url))
export const providedNode = join(providedPrefix, process.platform === 'win32' ? 'node.exe' : 'bin/node')

export const TOO_OLD = `Groundscope needs Node 22.14 or later, and this is ${process.versions.node}. Install a newer Node (https://nodejs.org), or put micromamba on PATH, then run "npm install" again.`

export function isSupportedNode(version) {
  const [major, minor] = version.split('.').map(Number)
  return major > 22 || (major === 22 && minor >= 14)
}
