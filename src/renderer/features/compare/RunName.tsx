import type { ReactNode } from 'react'
import { runColour } from '../../ui/index.ts'
import './compare.css'

/** Runs go by letter, in the order of the comparison. */
export function letterOf(place: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + place)
}

interface Props {
  place: number
  run: { id: number; name: string }
  children?: ReactNode
}

export function RunName({ place, run: { id, name }, children }: Props): ReactNode {
  return (
    <span className="row compared-name">
      <span className="compared-letter" style={{ borderColor: runColour(id) }}>
        {letterOf(place)}
      </span>
      <span className="truncate" title={name}>
        {name}
      </span>
      {children}
    </span>
  )
}
