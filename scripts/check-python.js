// Installs python/ as a user would, into an environment of its own, then type-checks and tests it.
// Ruff comes with that environment, and checks every Python file of the repository.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'

const root = join(import.meta.dirname, '..')
const environment = join(root, 'node_modules', '.cache', 'python')
const isWindows = process.platform === 'win32'
const python = join(environment, isWindows ? 'Scripts/python.exe' : 'bin/python')
const run = (program, ...args) =>
  execFileSync(program, ['-B', ...args], { cwd: join(root, 'python'), stdio: 'inherit' })

if (!existsSync(python)) run(isWindows ? 'python' : 'python3', '-m', 'venv', environment)
run(python, '-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', '.[dev]')
run(python, '-m', 'ruff', 'check', '--no-cache', root)
run(python, '-m', 'ruff', 'format', '--check', '--no-cache', root)
run(python, '-m', 'mypy', '--cache-dir', join(environment, 'mypy'))
// Isolated, so that the installed package is tested and not the folder.
run(python, '-I', '-m', 'pytest', '--quiet', '-p', 'no:cacheprovider')
