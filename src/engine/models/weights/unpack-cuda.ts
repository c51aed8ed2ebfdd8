import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { unzipSync } from 'fflate'
import { runtimeLibrary } from './cuda.ts'

export function unpackCuda({ archive, paths, folder }: { archive: string; paths: string[]; folder: string }): void {
  const files = unzipSync(readFileSync(archive), { filter: ({ name }) => paths.includes(name) })
  const unfinished = `${folder}.part`
  rmSync(unfinished, { recursive: true, force: true })
  mkdirSync(unfinished)
  for (const path of paths) {
    const bytes = files[path]
    if (!bytes) throw new Error(`it holds no ${path}`)
    writeFileSync(join(unfinished, basename(path)), bytes)
  }
  copyFileSync(runtimeLibrary(), join(unfinished, basename(runtimeLibrary())))
  renameSync(unfinished, folder)
}
