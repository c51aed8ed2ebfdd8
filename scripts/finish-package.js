// electron-builder's afterPack hook. Each installer is built on its own platform, so this Node is the one to ship.
import { execFileSync } from 'node:child_process'
import { copyFileSync, globSync, rmSync } from 'node:fs'
import { join } from 'node:path'

export default function finishPackage({ appOutDir, packager }) {
  const resources = packager.getResourcesDir(appOutDir)
  const node = join(resources, process.platform === 'win32' ? 'node.exe' : 'node')
  copyFileSync(process.execPath, node)

  const runtimes = join(resources, 'app', 'node_modules', 'onnxruntime-node', 'bin')
  for (const folder of globSync(join(runtimes, '*', '*', '*'))) {
    if (!folder.endsWith(join(process.platform, process.arch))) rmSync(folder, { recursive: true })
  }

  // Fails the build if this Node needs libraries beside it, as conda's and Homebrew's do, or a native module is missing.
  execFileSync(node, ['-e', 'require("sharp"); require("onnxruntime-node"); require("better-sqlite3")(":memory:")'], {
    cwd: join(resources, 'app'),
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
    stdio: 'inherit',
  })
}
