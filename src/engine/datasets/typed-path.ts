import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve, sep } from 'node:path'

const MOST_COMPLETIONS = 50

/** The absolute form of a path typed into the app, where no shell has expanded `~`. */
export function resolveTypedPath(path: string): string {
  return resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()))
}

/** Folders first. Hidden names appear once their dot is typed; an empty prefix starts at the home folder. */
export async function completePath(prefix: string, kind: 'file' | 'folder'): Promise<string[]> {
  const typed = prefix === '' || prefix === '~' ? `~${sep}` : prefix
  const cut = Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(sep)) + 1
  const folder = resolveTypedPath(typed.slice(0, cut))
  const start = typed.slice(cut).toLowerCase()
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => [])
  const folders: string[] = []
  const files: string[] = []
  let links = 0
  for (const entry of entries) {
    const { name } = entry
    if (!name.toLowerCase().startsWith(start) || (name.startsWith('.') && !start)) continue
    // A dataset's folder may hold a hundred thousand links to images.
    const follow = entry.isSymbolicLink() && links++ < 10 * MOST_COMPLETIONS
    const target = follow ? await stat(join(folder, name)).catch(() => undefined) : entry
    if (target?.isDirectory()) folders.push(name + sep)
    else if (target && kind === 'file') files.push(name)
  }
  return [...folders.sort(), ...files.sort()].slice(0, MOST_COMPLETIONS).map((name) => join(folder, name))
}
