import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { Problem } from '../core/errors.ts'
import { formatBytes, formatCount } from '../core/format.ts'
import type { Wait } from '../core/pipeline/wait.ts'

export interface Progress {
  step: string
  done: number
  /** 1 or less for a step of one piece. */
  total: number
  /** Set while it downloads this; the figures are then bytes. */
  download?: string
  /** Why nothing moves. */
  wait?: Wait | null
}

export type OnProgress = (progress: Progress) => void

/** A `chore` is short, but needs a process of its own. */
export type JobKind =
  'import' | 'export' | 'download' | 'run' | 'sweep' | 'ground' | 'tags' | 'embed' | 'probe' | 'masks' | 'chore'

/** Long work in the engine. An import, a download, an embedding, a probe or a model's tagging or masking stays listed when it ends; the others have a caller who waits. */
export interface Job<Result = unknown> {
  id: number
  kind: JobKind
  title: string
  /** The model or run that it is about. */
  subject: string | number | null
  status: 'running' | 'done' | 'failed'
  progress: Progress | null
  result: Result | null
  error: string | null
  problem: Problem | null
}

/** Such as "3 of 8" or "3 MB of 615 MB". Undefined for a step of one piece. */
export function amountOf({ done, total, download }: Progress): string | undefined {
  return total > 1 ? [done, total].map(download ? formatBytes : formatCount).join(' of ') : undefined
}

export const jobsContract = {
  list: oc.output(type<Job[]>()),
  /** Stops it if it is still going, and takes it off the list. */
  cancel: oc.input(z.object({ jobId: z.number().int() })).output(type<void>()),
}
