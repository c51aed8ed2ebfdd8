import { useMutation, useQuery } from '@tanstack/react-query'
import { Copy, Download, Table2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { TABLE_FORMATS, type TableFormat } from '../../../contract/analysis.ts'
import { messageOf } from '../../../core/errors.ts'
import { Button, Dialog, Loaded, Tabs, useToast } from '../../ui/index.ts'
import { saveFile } from '../../ui/save-file.ts'
import './publish.css'

const NAMES: Record<TableFormat, string> = { text: 'Text', markdown: 'Markdown', csv: 'CSV', latex: 'LaTeX' }
const ENDINGS: Record<TableFormat, string> = { text: 'txt', markdown: 'md', csv: 'csv', latex: 'tex' }

interface Props {
  title: string
  label?: string
  isDisabled?: boolean
  /** Whatever else `load` depends on. */
  variant?: unknown
  /** Options, beside the buttons. */
  children?: ReactNode
  load(format: TableFormat): Promise<string>
}

/** The tables that the command line prints, to copy into a paper. */
export function TablesButton(props: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon={Table2} isDisabled={props.isDisabled} onPress={() => setOpen(true)}>
        {props.label ?? 'Tables'}
      </Button>
      {isOpen && <TablesDialog {...props} onClose={() => setOpen(false)} />}
    </>
  )
}

function TablesDialog({ title, load, variant, children, onClose }: Props & { onClose(): void }): ReactNode {
  const [format, setFormat] = useState<TableFormat>('text')
  const toast = useToast()
  const tables = useQuery({ queryKey: ['tables', title, variant, format], queryFn: () => load(format), gcTime: 0 })
  const save = useMutation({
    mutationFn: () => saveFile(new File([`${tables.data}\n`], `tables.${ENDINGS[format]}`)),
    onSuccess: (saved) => saved && toast(saved),
    meta: { keepsQueries: true },
  })
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(tables.data ?? '').then(
      () => toast(`Copied as ${NAMES[format]}.`),
      (error) => toast(`Select the text and copy it by hand: ${messageOf(error)}`, { tone: 'bad' }),
    )
  const content = (
    <Loaded query={tables}>
      {(text) => (
        <textarea className="input input-mono tables-text" aria-label="Tables" wrap="off" readOnly value={text} />
      )}
    </Loaded>
  )
  return (
    <Dialog
      title={title}
      size="large"
      onClose={onClose}
      actions={
        <>
          <div className="row grow">{children}</div>
          <Button icon={Download} isDisabled={!tables.data} onPress={() => save.mutate()}>
            Save
          </Button>
          <Button variant="primary" icon={Copy} isDisabled={!tables.data} onPress={copy}>
            Copy
          </Button>
        </>
      }
    >
      <Tabs<TableFormat>
        label="Format"
        value={format}
        onChange={setFormat}
        tabs={TABLE_FORMATS.map((id) => ({ id, label: NAMES[id], content }))}
      />
    </Dialog>
  )
}
