import { type ReactNode, useState } from 'react'
import { IOU_BINS, type SampleFilter } from '../../../contract/filter.ts'
import { BLUE, GREY } from '../../../core/colours.ts'
import { Slider } from '../../ui/index.ts'
import { ChartView } from '../charts/ChartView.tsx'

interface Props {
  filter: SampleFilter
  bins: ReadonlyMap<string, number> | undefined
  onChange(filter: SampleFilter): void
}

export function IouFilter({ filter, bins, onChange }: Props): ReactNode {
  const [dragged, setDragged] = useState<number[] | null>(null)
  const [min = 0, max = 1] = dragged ?? [filter.iouMin, filter.iouMax]
  const bars = Array.from({ length: IOU_BINS }, (_, bin) => {
    const [from, to] = [bin / IOU_BINS, (bin + 1) / IOU_BINS]
    return { from, to, count: bins?.get(String(bin)) ?? 0, colour: to > min && from < max ? BLUE : GREY }
  })
  return (
    <div className="iou-filter">
      <ChartView chart={{ kind: 'histogram', title: 'Samples by IoU', axis: 'IoU', bins: bars }} isBare />
      <Slider
        label="IoU range"
        maxValue={1}
        step={0.01}
        formatOptions={{ minimumFractionDigits: 2 }}
        value={[min, max]}
        onChange={setDragged}
        onChangeEnd={([low = 0, high = 1]) => {
          onChange({ ...filter, iouMin: low > 0 ? low : undefined, iouMax: high < 1 ? high : undefined })
          setDragged(null)
        }}
      />
    </div>
  )
}
