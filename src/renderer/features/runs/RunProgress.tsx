import type { ReactNode } from 'react'
import type { RunSummary } from '../../../contract/runs.ts'
import { waitInWords } from '../../../core/agent/wait.ts'
import { formatBytes, formatCount, ProgressBar } from '../../ui/index.ts'

/** The download that a run waits for, then its samples. */
export function RunProgress({ run, label }: { run: RunSummary; label: string }): ReactNode {
  const { download, wait, finished, total } = run
  return download ? (
    <ProgressBar
      label={`Downloading ${download.id}`}
      value={download.received / download.total}
      detail={`${formatBytes(download.received)} of ${formatBytes(download.total)}`}
    />
  ) : (
    <ProgressBar
      label={wait ? waitInWords(wait) : label}
      value={total > 0 ? finished / total : 1}
      detail={`${formatCount(finished)} of ${formatCount(total)}`}
    />
  )
}
