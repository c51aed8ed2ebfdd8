import { type ReactNode, useState } from 'react'
import * as Aria from 'react-aria-components'
import { Slider } from '../../ui/index.ts'

interface ThresholdSliderProps {
  thresholds: number[]
  index: number
  onChange(threshold: number | undefined): void
}

/** Its steps are the sweep's thresholds, which are finer at the low end, so it shows those and not its own value. */
export function ThresholdSlider({ thresholds, index, onChange }: ThresholdSliderProps): ReactNode {
  const announce = (input: HTMLInputElement | null): void =>
    input?.setAttribute('aria-valuetext', `${thresholds[index]}`)
  return (
    <Aria.Slider
      className="slider"
      maxValue={thresholds.length - 1}
      value={index}
      onChange={(at) => onChange(thresholds[at])}
    >
      <Aria.Label className="field-label">Score threshold</Aria.Label>
      <Aria.SliderOutput className="small number">{`${thresholds[index]}`}</Aria.SliderOutput>
      <Aria.SliderTrack className="slider-track" ref={(track) => announce(track?.querySelector('input') ?? null)}>
        <Aria.SliderFill className="slider-fill" />
        <Aria.SliderThumb className="slider-thumb" />
      </Aria.SliderTrack>
    </Aria.Slider>
  )
}

interface RuleSliderProps {
  label: string
  value: number
  maxValue: number
  step: number
  isPercent?: boolean
  onChange(value: number): void
}

/** Each value costs a pass over every box, so it is handed on only when the thumb is let go. */
export function RuleSlider({ isPercent, value, onChange, ...rest }: RuleSliderProps): ReactNode {
  const [dragged, setDragged] = useState<number>()
  const letGo = (last: number): void => {
    setDragged(undefined)
    onChange(last)
  }
  const formatOptions = isPercent ? ({ style: 'percent', minimumFractionDigits: 1 } as const) : undefined
  return (
    <Slider
      {...rest}
      formatOptions={formatOptions}
      value={dragged ?? value}
      onChange={setDragged}
      onChangeEnd={letGo}
    />
  )
}
