import { Download } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ExportRequest } from '../../../contract/exports.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { Button, Menu, MenuItem, MenuSection } from '../../ui/index.ts'
import { PageItems } from './PageButton.tsx'
import { useExport } from './use-export.tsx'

interface Props {
  /** This and `runId` may be left out where the filter names them. */
  datasetId?: number | undefined
  runId?: number | null | undefined
  filter?: SampleFilter | undefined
  /** Exports this sample alone, and offers its figure. */
  sampleId?: number | undefined
  size?: 'small' | 'medium'
}

export function ExportMenu({ datasetId, runId, filter = {}, sampleId, size = 'medium' }: Props): ReactNode {
  const { mutate, isPending, progress } = useExport()
  const run = runId ?? filter.run
  const ofWhat = sampleId === undefined ? '' : ' of this sample alone'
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
          {sampleId === undefined ? 'Export' : 'Export sample'}
        </Button>
      }
    >
      {sampleId !== undefined && (
        <MenuSection title="This sample">
          {item('Figure', 'PNG with the boxes and the expression', { format: 'png' })}
        </MenuSection>
      )}
      {run !== undefined && sampleId === undefined && (
        <MenuSection title="To send, for any browser">
          <PageItems onChoose={(withImages) => mutate({ subject: { runIds: [run], filter }, withImages })} />
        </MenuSection>
      )}
      {run !== undefined && (
        <MenuSection title={`Results${ofWhat}`}>
          {item('JSONL', 'Box, IoU, blame and tags', { format: 'jsonl' })}
          {item('JSONL with traces', 'Also every prompt, reply and candidate', { format: 'jsonl', traces: true })}
          {item('CSV', 'For a spreadsheet', { format: 'csv' })}
          {item('COCO JSON', 'The predicted boxes', { format: 'coco' })}
        </MenuSection>
      )}
      <MenuSection title={`Labels${ofWhat}`}>
        {item('Corrected dataset', 'JSONL with your fixes, without excluded samples', { format: 'dataset' })}
        {item('Errata', "Verdicts and fixes alone, for anyone's copy", { format: 'errata' })}
        {run === undefined && item('COCO JSON', 'The corrected boxes', { format: 'coco' })}
        {run === undefined && item('CSV', 'Source labels with tags and notes', { format: 'csv' })}
      </MenuSection>
      {run !== undefined && (
        <MenuSection title={sampleId === undefined ? 'For a colleague' : 'This sample alone, for a colleague'}>
          {item('Shared run', 'One file with traces, tags, notes and fixes', { format: 'bundle' })}
          {item('Shared run with images', 'For images that they do not have', { format: 'bundle', withImages: true })}
        </MenuSection>
      )}
    </Menu>
  )
  return (
    <>
      {menu}
      {progress}
    </>
  )
}
