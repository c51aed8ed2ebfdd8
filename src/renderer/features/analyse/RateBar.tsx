import type { ReactNode } from 'react'
import type { Rate } from '../../../core/statistics/statistics.ts'
import './bars.css'

/** A stretch of the scale from 0 to 1, as a style. */
export function stretch(from: number, to: number): { left: string; width: string } {
  return { left: `${100 * from}%`, width: `${100 * (to - from)}%` }
}

/** Accuracy as a bar, with its 95% interval as a whisker. The figures stand beside it in text. */
export function RateBar({ rate: { accuracy, interval }, colour }: { rate: Rate; colour?: string }): ReactNode {
  return (
    <span className="bar-track" aria-hidden>
      <span
        className={`bar-fill ${interval ? 'bar-faint' : 'bar-unsure'}`}
        style={{ ...stretch(0, accuracy ?? 0), background: colour }}
      />
      {interval && <span className="bar-whisker" style={stretch(...interval)} />}
    </span>
  )
}
