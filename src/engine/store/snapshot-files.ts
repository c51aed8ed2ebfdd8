import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { recoveryFolder } from './journal.ts'

const NAME = /^snapshot-(\d+)\.sqlite$/

export interface Snapshot {
  name: string
  path: string
  number: number
  bytes: number
  takenAt: Date
}

export const snapshotName = (number: number): string => `snapshot-${number}.sqlite`

/** Of a file that may be gone by now. */
export const bytesOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

export function recoveryFiles(workspace: string): string[] {
  const folder = recoveryFolder(workspace)
  return existsSync(folder) ? readdirSync(folder) : []
}

/** Newest first. */
export function listSnapshots(workspace: string): Snapshot[] {
  return recoveryFiles(workspace)
    .flatMap((name) => {
      const [path, number] = [join(recoveryFolder(workspace), name), Number(NAME.exec(name)?.[1])]
      const file = number ? statSync(path, { throwIfNoEntry: false }) : undefined
      return file ? [{ name, path, number, bytes: file.size, takenAt: file.mtime }] : []
    })
    .sort((a, b) => b.number - a.number)
}
