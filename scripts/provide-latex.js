// Runs before the unit tests, one of which compiles every table. Elsewhere than on Debian that test skips without LaTeX.
import { spawnSync } from 'node:child_process'

const isOnPath = (name) => spawnSync(name, ['--version']).status === 0

if (!isOnPath('pdflatex') && process.getuid?.() === 0 && isOnPath('apt-get')) {
  console.log('A test compiles the LaTeX tables; installing texlive-latex-recommended.')
  const install = 'apt-get install -y -qq -o DPkg::Lock::Timeout=300 --no-install-recommends texlive-latex-recommended'
  process.exitCode = spawnSync(`apt-get update -qq && ${install}`, { shell: true, stdio: 'inherit' }).status ?? 1
}
