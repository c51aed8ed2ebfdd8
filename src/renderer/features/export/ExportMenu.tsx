import { useMutation } from '@tanstack/react-query'
import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { useState } from 'react'
import type { ExportRequest } from '../../../contract/exports.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { api } from '../../api.ts'
import { Button, Menu, MenuItem, MenuSection, useToast } from '../../ui/index.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'
import './export.css'

interface Props {
  /** This and `runId` may be left out where the filter names them. */
  datasetId?: number | undefined
  runId?: number | null | undefined
  filter?: SampleFilter | undefined
  /** Exports this sample alone, and offers its figure. */
  sampleId?: number | undefined
  size?: 'small' | 'medium'
}

/** Long enough for a save dialog to be answered. */
const LINK_LIFETIME_MS = 10 * 60_000

/** What to tell the user. Null when the desktop app's dialog was cancelled. */
async function save(file: File): Promise<string | null> {
  if (window.groundscope) {
    const path = await window.groundscope.saveFile(file.name, await file.arrayBuffer())
    return path && `Exported ${path}`
  }
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: file.name })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME_MS)
  return `Exported ${file.name}`
}

export function ExportMenu({ datasetId, runId, filter = {}, sampleId, size = 'medium' }: Props): ReactNode {
  const toast = useToast()
  const [isWriting, setWriting] = useState(false)
  const run = runId ?? filter.run
  const { mutate, isPending } = useMutation({
    mutationFn: async (request: ExportRequest) => {
      setWriting(true)
      return save(await api.exports.file(request).finally(() => setWriting(false)))
    },
    meta: { keepsQueries: true },
    onSuccess: (message) => message && toast(message),
  })
  const item = (label: string, description: string, request: Omit<ExportRequest, 'filter'>): ReactNode => (
    <MenuItem
      description={description}
      onAction={() =>
        mutate({ ...request, sampleId, filter: { ...filter, dataset: datasetId ?? filter.dataset, run } })
      }
    >
      {label}
    </MenuItem>
  )
  const menu = (
    <Menu
      trigger={
        <Button icon={Download} size={size} isPending={isPending}>
          Export
        </Button>
      }
    >
      {sampleId !== undefined && (
        <MenuSection title="This sample">
          {item('Figure', 'PNG with the boxes and the expression', { format: 'png' })}
        </MenuSection>
      )}
      {run !== undefined && (
        <MenuSection title="Results">
          {item('JSONL', 'Box, IoU, blame and tags', { format: 'jsonl' })}
          {item('JSONL with traces', 'Also every prompt, reply and candidate', { format: 'jsonl', traces: true })}
          {item('CSV', 'For a spreadsheet', { format: 'csv' })}
          {item('COCO JSON', 'The predicted boxes', { format: 'coco' })}
        </MenuSection>
      )}
      <MenuSection title="Labels">
        {item('Corrected dataset', 'JSONL with your fixes, without excluded samples', { format: 'dataset' })}
        {run === undefined && item('COCO JSON', 'The corrected boxes', { format: 'coco' })}
        {run === undefined && item('CSV', 'Source labels with tags and notes', { format: 'csv' })}
      </MenuSection>
      {run !== undefined && (
        <MenuSection title="For a colleague">
          {item('Shared run', 'One file with traces, tags, notes and fixes', { format: 'bundle' })}
          {item('Shared run with images', 'For pictures that they do not have', { format: 'bundle', withImages: true })}
        </MenuSection>
      )}
    </Menu>
  )
  return (
    <>
      {menu}
      {isWriting && (
        <div className="panel export-progress">
          <RunningJob kind="export" step="Exporting" />
        </div>
      )}
    </>
  )
}
