import { InputError } from '../errors.ts'
import { CHAT_ROLES, parseSettings, type RoleSettings, type Settings } from './settings.ts'

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

function overlay(base: unknown, patch: unknown): unknown {
  if (patch === undefined) return base
  if (!isRecord(base) || !isRecord(patch)) return patch
  const keys = new Set([...Object.keys(base), ...Object.keys(patch)])
  return Object.fromEntries([...keys].map((key) => [key, overlay(base[key], patch[key])]))
}

export function sameServer(a: string | null | undefined, b: string | null | undefined): boolean {
  return (a ?? '').replace(/\/+$/, '') === (b ?? '').replace(/\/+$/, '')
}

/** What a role hands on to `next`. A key, an identity, prices and vendor fields belong to one server, and stay with it. */
export function inheritable(role: RoleSettings, next: { baseUrl?: unknown }): RoleSettings {
  if (next.baseUrl === undefined || sameServer(role.baseUrl, `${next.baseUrl ?? ''}`)) return role
  const { apiKeyEnv, identity, price, parameters, model, ...portable } = role
  return next.baseUrl === null || !role.baseUrl || model === undefined ? portable : { ...portable, model }
}

/** Lays patches over settings, later ones on top, and checks the outcome. */
export function patchSettings(base: Settings | null, ...patches: unknown[]): Settings {
  const patch = patches.reduce(overlay, {})
  if (!isRecord(patch)) throw new InputError('The config is not valid. It must be a JSON object.')
  const start = { ...(base ?? parseSettings({})) }
  for (const role of CHAT_ROLES) {
    const next = patch[role]
    if (isRecord(next)) start[role] = inheritable(start[role], next)
  }
  return parseSettings(overlay(start, patch))
}

const TEXT_KEY = /^prompts\.|\.(model|identity|apiKeyEnv)$/

/** `a.b=1` becomes `{a: {b: 1}}`. The value is JSON where it parses as such, else text. */
export function patchFromAssignment(assignment: string): unknown {
  const [, path, text] = /^([\w.]+)=(.*)$/s.exec(assignment) ?? []
  if (path === undefined || text === undefined)
    throw new InputError('--set takes key.path=value, such as method=paper.')
  return path
    .split('.')
    .reduceRight<unknown>((value, key) => ({ [key]: value }), TEXT_KEY.test(path) ? text : jsonOr(text))
}

function jsonOr(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
