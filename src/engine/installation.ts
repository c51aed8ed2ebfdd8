import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const root = dirname(createRequire(import.meta.url).resolve('groundscope/package.json'))

/** A file that ships with Groundscope. */
export function installedPath(...parts: string[]): string {
  return join(root, ...parts)
}

/** The program of `children/NAME.ts`: its source under tests, else its build. */
export function childProgram(name: string): string {
  return import.meta.url.endsWith('.ts')
    ? installedPath('src', 'engine', 'children', `${name}.ts`)
    : installedPath('out', 'main', `${name}.js`)
}

/** Children never run on Electron's own Node, where sharp and large ONNX allocations crash. */
export function stockNode(): string {
  return process.versions.electron ? (process.env.GROUNDSCOPE_NODE ?? 'node') : process.execPath
}
