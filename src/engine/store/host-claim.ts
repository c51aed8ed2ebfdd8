import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { InputError } from '../../core/errors.ts'

// SQLite's log needs memory that its processes share, so two hosts on one disk would damage it. File locks often do not
// reach across hosts either. So each process leaves an empty file, whose name says where it runs.

const CLAIM = /^(\d+) [\da-f]{8} (.+)$/

const folderOf = (workspace: string): string => join(workspace, 'locks', 'hosts')

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

/** Returns the way to release it. Only a person can know that another host's claim is stale, and says so with `takeOver`. */
export function claimForHost(workspace: string, takeOver = false): () => void {
  const folder = folderOf(workspace)
  const own = join(folder, `${process.pid} ${randomUUID().slice(0, 8)} ${hostname()}`)
  const release = (): void => rmSync(own, { force: true })
  // Before looking, so that of two hosts that start together at least one sees the other.
  mkdirSync(folder, { recursive: true })
  writeFileSync(own, '')
  for (const name of readdirSync(folder)) {
    const [, pid, host] = CLAIM.exec(name) ?? []
    if (!host) continue
    if (host === hostname() ? !isAlive(Number(pid)) : takeOver) rmSync(join(folder, name), { force: true })
    else if (host !== hostname()) {
      release()
      throw new InputError(`The workspace ${workspace} is open on ${host}, and two hosts at once would damage it.`, {
        code: 'workspace-claimed',
        host,
      })
    }
  }
  return release
}

/** Call it while holding a claim. */
export function isOpenElsewhere(workspace: string): boolean {
  return readdirSync(folderOf(workspace)).filter((name) => CLAIM.test(name)).length > 1
}
