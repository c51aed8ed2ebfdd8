import { isRecord } from '../is-record.ts'

/** By a key as `--set` spells it, such as `filter.minArea`. */
export function valueAt(value: unknown, key: string): unknown {
  return key.split('.').reduce((inner, name) => (isRecord(inner) ? inner[name] : undefined), value)
}

export function patchAt(key: string, value: unknown): unknown {
  return key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value)
}

export function overlay(base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base
  if (!isRecord(base) || !isRecord(patch)) return patch
  const keys = new Set([...Object.keys(base), ...Object.keys(patch)])
  return Object.fromEntries([...keys].map((key) => [key, overlay(base[key], patch[key])]))
}
