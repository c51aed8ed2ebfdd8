import { type ReactNode, useState } from 'react'
import { IOU_BINS, type SampleFilter } from '../../../contract/filter.ts'
import { formatDecimal, plural, Slider } from '../../ui/index.ts'

interface Props {
  filter: SampleFilter
  bins: ReadonlyMap<string, number> | undefined
  onChange(filter: SampleFilter): void
}

export function IouFilter({ filter, bins, onChange }: Props): ReactNode {
  const [dragged, setDragged] = useState<number[] | null>(null)
  const [min = 0, max = 1] = dragged ?? [filter.iouMin, filter.iouMax]
  const bars = Array.from({ length: IOU_BINS }, (_, bin) => ({
    from: bin / IOU_BINS,
    to: (bin + 1) / IOU_BINS,
    count: bins?.get(String(bin)) ?? 0,
  }))
  const most = Math.max(1, ...bars.map(({ count }) => count))
  return (
    <div className="iou-filter">
      <div className="histogram" aria-hidden>
        {bars.map(({ from, to, count }) => (
          <span
            key={from}
            title={`${formatDecimal(from)} to ${formatDecimal(to)}: ${plural(count, 'sample')}`}
            data-inside={(to > min && from < max) || undefined}
            style={{ height: count && `max(2px, ${(100 * count) / most}%)` }}
          />
        ))}
      </div>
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
