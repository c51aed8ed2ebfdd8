import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'
import { z } from 'zod'

const whole = z.number().int()

const memorySchema = z.object({
  bounds: z.object({ x: whole, y: whole, width: whole, height: whole }).optional(),
  isMaximized: z.boolean().optional(),
  /** The latest first. */
  recentWorkspaces: z.array(z.string()).optional(),
  /** Since Electron 43 a dialog no longer opens where the last one closed. */
  lastFolder: z.string().optional(),
})

/** What the app remembers between starts, apart from any workspace. Losing it loses no work, so no failure is reported. */
export type Memory = z.infer<typeof memorySchema>

function file(): string {
  return join(app.getPath('userData'), 'desktop.json')
}

export function recall(): Memory {
  try {
    return memorySchema.parse(JSON.parse(readFileSync(file(), 'utf8')))
  } catch {
    return {}
  }
}

export function remember(change: Memory): void {
  try {
    mkdirSync(app.getPath('userData'), { recursive: true })
    writeFileSync(file(), JSON.stringify({ ...recall(), ...change }))
  } catch {}
}
