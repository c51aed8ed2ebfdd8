// Runs at install. On a Node that is too old, takes a newer one from conda-forge and links it where npm scripts look first.
import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isSupportedNode, providedNode, providedPrefix, TOO_OLD } from '../bin/node-version.js'

const root = join(dirname(fileURLToPath(import.meta.url)), '..')

if (!isSupportedNode(process.versions.node)) {
  if (!existsSync(providedNode)) {
    console.log(`Node ${process.versions.node} is too old for Groundscope; taking Node 24 from conda-forge.`)
    spawnSync('micromamba', ['create', '-y', '-q', '-p', providedPrefix, '-c', 'conda-forge', 'nodejs=24'], {
      stdio: 'inherit',
    })
  }
  // A dangling link would silently fall back to the old Node, which crashes in SQLite.
  if (spawnSync(providedNode, ['--version']).status !== 0) {
    console.error(TOO_OLD)
    process.exit(1)
  }
  const link = join(root, 'node_modules', '.bin', basename(providedNode))
  mkdirSync(dirname(link), { recursive: true })
  rmSync(link, { force: true })
  // On Windows a link needs an administrator, and conda's node.exe stands alone.
  if (process.platform === 'win32') copyFileSync(providedNode, link)
  else symlinkSync(providedNode, link)
}
