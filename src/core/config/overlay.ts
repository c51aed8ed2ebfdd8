import { isRecord } from '../is-record.ts'

export function overlay(base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base
  if (!isRecord(base) || !isRecord(patch)) return patch
  const keys = new Set([...Object.keys(base), ...Object.keys(patch)])
  return Object.fromEntries([...keys].map((key) => [key, overlay(base[key], patch[key])]))
}
