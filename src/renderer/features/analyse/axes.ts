import { formatPercent } from '../../ui/index.ts'

export const AXIS = { stroke: 'var(--border-strong)', tick: { fill: 'var(--text-muted)' } }

/** From 0 to 100%. */
export const SHARE_AXIS = {
  ...AXIS,
  domain: [0, 1],
  width: 42,
  axisLine: false,
  tickLine: false,
  tickFormatter: (value: number): string => formatPercent(value, 0),
}
