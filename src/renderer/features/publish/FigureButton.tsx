import { useMutation } from '@tanstack/react-query'
import { ImageDown } from 'lucide-react'
import type { ReactNode } from 'react'
import { FIGURE_FORMATS, type Figure, type FigureFormat, type NamedChart } from '../../../contract/figures.ts'
import { api } from '../../api.ts'
import { Button, IconButton, Menu, MenuItem, useToast } from '../../ui/index.ts'
import { saveFile } from '../../ui/save-file.ts'

const USES: Record<FigureFormat, string> = {
  svg: 'To edit, or for the web',
  pdf: 'For LaTeX, with its fonts',
  html: 'A page to send, light or dark',
}

interface Props {
  figure: Figure
  /** Of the file, without its ending. */
  name: string
  /** Makes it a button with this text, in place of an icon. */
  label?: string
  size?: 'small' | 'medium'
  isDisabled?: boolean
}

/** Saves a chart or a panel of samples, at the size of a paper's column or as a page. */
export function FigureButton({ figure, name, label, size = 'small', isDisabled }: Props): ReactNode {
  const toast = useToast()
  const { mutate, isPending } = useMutation({
    async mutationFn(format: FigureFormat) {
      const { file, warnings } = await api.analysis.figure({ figure, format, name })
      const saved = await saveFile(file)
      if (saved) toast([saved, ...warnings].join('. '), { tone: warnings.length > 0 ? 'bad' : 'neutral' })
    },
    meta: { keepsQueries: true },
  })
  const look = { size, icon: ImageDown, isPending, isDisabled }
  return (
    <Menu trigger={label ? <Button {...look}>{label}</Button> : <IconButton {...look} label="Save the figure" />}>
      {FIGURE_FORMATS.map((format) => (
        <MenuItem key={format} description={USES[format]} onAction={() => mutate(format)}>
          {format.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
  )
}

/** For a chart of one run. */
export function RunFigureButton({
  run,
  ...chart
}: { run: { id: number; name: string } } & Omit<NamedChart, 'runIds'>): ReactNode {
  return <FigureButton figure={{ ...chart, runIds: [run.id] }} name={`${run.name}-${chart.field ?? chart.kind}`} />
}
