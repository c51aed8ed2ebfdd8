// electron-builder's afterPack hook. Each installer is built on its own platform, so this Node is the one to ship.
import { execFileSync } from 'node:child_process'
import { copyFileSync, globSync, mkdirSync, rmSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'

/** What onnxruntime.dll imports of the Visual C++ runtime, which a fresh Windows lacks. */
const VISUAL_CPP = ['msvcp140', 'msvcp140_1', 'msvcp140_atomic_wait', 'vcruntime140', 'vcruntime140_1']

function copyInto(folder, file) {
  mkdirSync(folder, { recursive: true })
  copyFileSync(file, join(folder, basename(file)))
}

/** conda's Node is a small program that finds its libraries in ../lib. The one from nodejs.org has none. */
function librariesOfNode() {
  if (process.platform !== 'linux') return []
  const linked = execFileSync('ldd', [process.execPath], { encoding: 'utf8' }).match(/(?<==> ).+(?= \()/g) ?? []
  return linked.filter((path) => path.startsWith(dirname(process.execPath) + sep)).map((path) => resolve(path))
}

export default function finishPackage({ appOutDir, packager }) {
  const resources = packager.getResourcesDir(appOutDir)
  const node = join(resources, 'node', 'bin', basename(process.execPath))
  copyInto(dirname(node), process.execPath)
  for (const library of librariesOfNode()) copyInto(join(resources, 'node', 'lib'), library)

  const runtimes = join(resources, 'app', 'node_modules', 'onnxruntime-node', 'bin')
  for (const folder of globSync(join(runtimes, '*', '*', '*'))) {
    if (!folder.endsWith(join(process.platform, process.arch))) rmSync(folder, { recursive: true })
    else if (process.platform === 'win32')
      for (const name of VISUAL_CPP) copyInto(folder, join(process.env.SystemRoot, 'System32', `${name}.dll`))
  }

  // Fails the build if this Node needs other libraries, as Homebrew's does, or a native module is missing.
  execFileSync(node, ['-e', 'require("sharp"); require("onnxruntime-node"); require("better-sqlite3")(":memory:")'], {
    cwd: join(resources, 'app'),
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
    stdio: 'inherit',
  })
}
