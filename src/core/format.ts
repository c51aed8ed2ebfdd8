type Figure = number | null | undefined

const LOCALE = 'en-US'
const NONE = '–'

function isKnown(value: Figure): value is number {
  return Number.isFinite(value)
}

/** 57,457 */
export function formatCount(value: Figure): string {
  return isKnown(value) ? Math.round(value).toLocaleString(LOCALE) : NONE
}

/** 1.2M */
export function formatCompact(value: Figure): string {
  return isKnown(value) ? value.toLocaleString(LOCALE, { notation: 'compact', maximumFractionDigits: 1 }) : NONE
}

/** What rounds to zero has no sign. */
export function formatDecimal(value: Figure, digits = 2): string {
  return isKnown(value) ? value.toFixed(digits).replace(/^-(?=[0.]+$)/, '') : NONE
}

/** 0.719 reads 71.9%. */
export function formatPercent(fraction: Figure, digits = 1): string {
  return isKnown(fraction) ? `${formatDecimal(fraction * 100, digits)}%` : NONE
}

/** Prices have no currency, so neither has a cost. */
export function formatCost(cost: number): string {
  const digits =
    cost > 0 && cost < 0.1 ? { maximumSignificantDigits: 2 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return cost.toLocaleString(LOCALE, digits)
}

export function formatDuration(milliseconds: Figure): string {
  if (!isKnown(milliseconds)) return NONE
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)} s`
  const seconds = Math.round(milliseconds / 1000)
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
  const minutes = Math.round(seconds / 60)
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

export function formatBytes(bytes: Figure): string {
  if (!isKnown(bytes)) return NONE
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`
}

export function formatDate(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })
}

/** "1 sample", "1,200 samples" */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`
}

export function examples(items: readonly string[], shown = 3): string {
  const rest = items.length - shown
  return items.slice(0, shown).join(', ') + (rest > 0 ? ` and ${formatCount(rest)} more` : '')
}
