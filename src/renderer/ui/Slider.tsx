import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './Field.css'

type SliderProps<Value> = Omit<Aria.SliderProps<Value>, 'children' | 'className'> & {
  label: string
  /** Shown in place of the value. */
  valueText?: string
}

/** A value of two numbers makes a range. */
export function Slider<Value extends number | number[]>({ label, valueText, ...rest }: SliderProps<Value>): ReactNode {
  return (
    <Aria.Slider {...rest} className="slider">
      <Aria.Label className="field-label">{label}</Aria.Label>
      <Aria.SliderOutput className="small number">{valueText}</Aria.SliderOutput>
      <Aria.SliderTrack className="slider-track">
        {({ state }) => (
          <>
            <Aria.SliderFill className="slider-fill" />
            {(state.values.length === 1 ? [undefined] : ['From', 'To']).map((name, index) => (
              <Aria.SliderThumb key={name ?? ''} index={index} aria-label={name} className="slider-thumb" />
            ))}
          </>
        )}
      </Aria.SliderTrack>
    </Aria.Slider>
  )
}
