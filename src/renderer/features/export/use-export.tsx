import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { ExportRequest, PageRequest } from '../../../contract/exports.ts'
import { api } from '../../api.ts'
import { formatCount, plural, useToast } from '../../ui/index.ts'
import { saveFile } from '../../ui/save-file.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'
import './export.css'

/** Saves an export and says how many samples it holds. `progress` is to be rendered. */
export function useExport(): {
  mutate(request: ExportRequest | PageRequest): void
  isPending: boolean
  progress: ReactNode
} {
  const toast = useToast()
  const [isWriting, setWriting] = useState(false)
  const { mutate, isPending } = useMutation({
    async mutationFn(request: ExportRequest | PageRequest) {
      setWriting(true)
      const writing = 'subject' in request ? api.exports.page(request) : api.exports.counted(request)
      const { file, samples, leftOut, warnings } = await writing.finally(() => setWriting(false))
      const saved = await saveFile(file)
      const rest = leftOut > 0 ? `, without ${formatCount(leftOut)} excluded or not yet run` : ''
      if (saved) toast([`${saved}: ${plural(samples, 'sample')}${rest}.`, ...warnings].join(' '))
    },
    meta: { keepsQueries: true },
  })
  const progress = isWriting && (
    <div className="panel export-progress">
      <RunningJob kind="export" step="Exporting" />
    </div>
  )
  return { mutate, isPending, progress }
}
