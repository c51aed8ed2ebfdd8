import type { ReactNode } from 'react'
import { seriesColour } from '../../ui/index.ts'
import './compare.css'

/** Runs go by letter, in the order of the comparison. */
export function letterOf(place: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + place)
}

export function RunName({ place, name, children }: { place: number; name: string; children?: ReactNode }): ReactNode {
  return (
    <span className="row compared-name">
      <span className="compared-letter" style={{ borderColor: seriesColour(place) }}>
        {letterOf(place)}
      </span>
      <span className="truncate" title={name}>
        {name}
      </span>
      {children}
    </span>
  )
}
