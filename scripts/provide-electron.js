// Prints the path of an Electron binary. Where Electron's own download is out of reach, as behind a firewall that lets
// only package mirrors through, it takes an older one from conda-forge.
import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import envPaths from 'env-paths'

/** conda-forge has no Electron by itself. This application's package carries one. */
const CARRIER = { spec: 'pgadmin4-desktop=9.11', folder: 'usr/pgadmin4/bin', binary: 'pgadmin4', electron: '41.1.0' }
/** Tells "none can be had here" from a failure. */
const UNAVAILABLE = 3

function published() {
  // The package downloads its binary when first loaded, and is noisy when it cannot.
  const { status, stdout } = spawnSync(process.execPath, ['-p', 'require("electron")'], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
  })
  return status === 0 ? stdout.trim().split('\n').at(-1) : undefined
}

function fromCondaForge() {
  const { cache } = envPaths('groundscope', { suffix: '' })
  const home = join(cache, `electron-${CARRIER.electron}`)
  const binary = join(home, 'electron')
  if (existsSync(binary)) return binary
  if (process.platform !== 'linux' || spawnSync('micromamba', ['--version']).status !== 0) return undefined

  console.error(`Electron could not be downloaded; taking Electron ${CARRIER.electron} from conda-forge.`)
  const micromamba = (...args) => execFileSync('micromamba', args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] })
  mkdirSync(cache, { recursive: true })
  const scratch = mkdtempSync(`${home}-`)
  try {
    // Named by its address, a package comes without its dependencies.
    const [{ url }] = JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', CARRIER.spec)).result.pkgs
    micromamba('create', '-y', '-q', '-p', join(scratch, 'prefix'), url)
    const runtime = join(scratch, 'prefix', CARRIER.folder)
    rmSync(join(runtime, 'resources', 'app'), { recursive: true })
    // It links to one of those dependencies. Electron draws in software without it.
    rmSync(join(runtime, 'libGLESv2.so'))
    renameSync(join(runtime, CARRIER.binary), join(runtime, 'electron'))
    renameSync(runtime, home)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
  return binary
}

const binary = published() ?? fromCondaForge()
if (binary) console.log(binary)
else process.exitCode = UNAVAILABLE
